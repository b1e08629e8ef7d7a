from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.utils import timezone

from annotation.domain import jobs, working
from annotation.domain.errors import NotAllowedError, RuleError
from annotation.domain.learning import choosing, full, recipes, shortlist, storage, tagger
from annotation.models import Job, Review, TrainedModel
from annotation.models.learning import Opinion
from corpus import records
from modeling.cards import read_card
from modeling.errors import ModelUnavailableError
from modeling.settings import CLASSIFIER_PRESETS, TAGGER_PRESETS
from tests.annotation.domain.learning.studies import (
    add_invented,
    invented_rows,
    new_keys,
    perform,
    run,
    waiting,
)
from tests.factories import change, ingest
from tests.modeling.models import invented

FULL, TAGGER = TrainedModel.Kind.FULL, TrainedModel.Kind.TAGGER


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return invented.save_tiny_model(tmp_path_factory.mktemp("base"))


@pytest.fixture(scope="module")
def blind(tmp_path_factory):
    """An encoder that sees no difference between texts. A random one may rank them by luck."""
    return invented.save_tiny_model(tmp_path_factory.mktemp("blind"), initializer_range=1e-30)


@pytest.fixture(autouse=True)
def _tiny_presets(base, blind, monkeypatch):
    monkeypatch.setitem(CLASSIFIER_PRESETS, "tiny", invented.classifier_settings(base, epochs=12))
    monkeypatch.setitem(TAGGER_PRESETS, "tiny", invented.tagger_settings(base, epochs=6))
    still = {"epochs": 1, "learning_rate": 0, "head_learning_rate": 0}
    monkeypatch.setitem(CLASSIFIER_PRESETS, "still", invented.classifier_settings(blind, **still))
    monkeypatch.setitem(TAGGER_PRESETS, "still", invented.tagger_settings(blind, **still))


@pytest.fixture(scope="module")
def weak_starters(blind, tmp_path_factory):
    """Tiny models that have learnt nothing, so that most tests need not load the real starters."""
    from modeling.contradiction.training import train_classifier
    from modeling.tagging.training import train_tagger

    folder = tmp_path_factory.mktemp("starters")
    still = {"epochs": 1, "learning_rate": 0, "head_learning_rate": 0}
    pairs, papers = invented.pairs(), invented.papers()
    settings = invented.classifier_settings(blind, **still)
    train_classifier(pairs, pairs, settings=settings, output=folder / "classifier")
    train_tagger(
        papers, papers, settings=invented.tagger_settings(blind, **still), output=folder / "tagger"
    )
    return folder


@pytest.fixture
def starters(weak_starters, monkeypatch):
    for module in ("contradiction.classifier", "tagging.tagger"):
        monkeypatch.setattr(f"modeling.{module}.starter_folder", weak_starters.joinpath)


@pytest.fixture
def labelled(study):
    add_invented(study, 8)
    add_invented(study, 3, "validation")
    add_invented(study, 1, "test")


@pytest.fixture
def tagged(study):
    for split, count in (("train", 12), ("validation", 2), ("test", 1)):
        keys = new_keys(study, count, split)
        ingest(study, *(records.Paper(key, (invented.review("paper"),)) for key in keys))


def train(member, kind="classifier", preset="tiny", **arguments):
    return perform(recipes.train(member, kind, preset=preset, **arguments))


def interrupt(monkeypatch, action):
    """Act once, when training reports its second epoch."""
    report, acted = working.Run.report, []

    def watched(self, stage, done=0, total=0):
        if stage.startswith("Epoch 2 ") and not acted:
            acted.append(True)
            action()
        report(self, stage, done, total)

    monkeypatch.setattr(working.Run, "report", watched)


@pytest.mark.model
def test_the_default_preset_goes_on_from_the_real_starter_and_is_compared_with_it(
    study, cast, labelled
):
    job = train(cast.admin, preset="study", epochs=1)

    assert (job.state, job.model.base) == ("done", "starter")
    assert job.model.verdict.startswith("Compared with the starter. It is ")
    assert job.model.in_use == ("no worse on 12 validation pairs" in job.model.verdict)


def test_a_better_classifier_takes_over_and_a_worse_one_does_not(study, cast, labelled, starters):
    assert full.folder_in_use(study) is None

    better = train(cast.admin)
    asked_for = waiting(study)
    worse = train(cast.admin, preset="still")

    assert better.message.startswith("Promoted. Compared with the starter. It is no worse on 12 ")
    assert worse.message.startswith(
        f"Not promoted. Compared with full classifier {better.model.pk}. It is worse on 12 "
    )
    assert (choosing.in_use(study, FULL), asked_for) == (better.model, ["shortlist"])
    assert (better.model.trained_on, better.model.test_scores["pairs"]) == (32, 4)
    assert read_card(full.folder_in_use(study)).data["train"]["papers"] == 8


def test_a_pin_holds_against_a_better_model_and_every_choice_is_audited(
    study, cast, labelled, starters
):
    choosing.pin(cast.admin, FULL, None)
    job = train(cast.admin)
    held = full.folder_in_use(study)
    choosing.pin(cast.admin, FULL, job.model.pk)
    chosen = choosing.in_use(study, FULL)
    for _ in range(2):
        choosing.roll_back(cast.admin, FULL, job.model.pk)
    choosing.unpin(cast.admin, FULL)

    assert job.message.startswith("Not promoted, since the model in use is pinned.")
    assert (held, chosen, full.folder_in_use(study)) == (None, job.model, None)
    entries = study.audit_entries.filter(member=cast.admin).order_by("id")
    assert list(entries.values_list("action", "detail")) == [
        ("pinned a model", "now using the starter full classifier"),
        ("asked for training", "classifier, preset tiny"),
        ("pinned a model", f"now using full classifier {job.model.pk}"),
        ("rolled back a model", "now using the starter full classifier"),
        ("unpinned a model", "full classifier"),
    ]


@pytest.mark.parametrize("fault", [SystemExit, OperationalError])
def test_training_that_was_cut_short_resumes_on_the_labels_that_it_began_with(
    study, cast, labelled, starters, monkeypatch, settings, fault
):
    def die():
        raise fault

    interrupt(monkeypatch, die)
    job = recipes.train(cast.admin, "classifier", preset="tiny", epochs=3)
    with suppress(SystemExit):
        perform(job)
    add_invented(study, 2)
    change(job, heartbeat_at=timezone.now() - timedelta(minutes=2))
    working.requeue_quiet_jobs()

    job = perform(job)

    assert (job.attempts, job.model.trained_on) == (2, 32)
    assert job.message.endswith(" Resumed at step 5.")
    assert list((settings.DATA_FOLDER / "training").iterdir()) == []


def test_cancelling_stops_training_and_leaves_nothing(study, cast, labelled, monkeypatch, settings):
    job = recipes.train(cast.admin, "classifier", preset="tiny")
    interrupt(monkeypatch, lambda: jobs.cancel(cast.admin, job.pk))

    job = perform(job)

    assert (job.state, job.stage, job.total) == ("cancelled", "Epoch 1 of 12", 48)
    assert not study.trained_models.exists()
    assert list((settings.DATA_FOLDER / "training").iterdir()) == []


def test_too_few_labels_one_class_and_a_missing_model_each_say_so(study, site_admin, tmp_path):
    too_few, no_tags = train(site_admin).message, train(site_admin, "tagger").message
    keys = new_keys(study, 6)
    ingest(study, *(replace(row, label="n") for key in keys for row in invented_rows(key)))
    one_class = train(site_admin).message
    add_invented(study, 1)
    add_invented(study, 1, "validation")
    missing = train(site_admin, base=str(tmp_path / "gone"))

    assert too_few.endswith("to train on, and the training papers have 0.")
    assert no_tags.startswith("A tagger needs at least 20 aspect tags")
    assert one_class.startswith("Every training pair is labelled n.")
    assert (missing.state, missing.message) == (
        "failed",
        f"There is no model folder at {tmp_path / 'gone'}.",
    )


def test_a_storage_with_no_paths_serves_whole_copies_and_old_models_go(
    study, cast, labelled, starters, settings, monkeypatch
):
    memory = {"BACKEND": "django.core.files.storage.InMemoryStorage"}
    settings.STORAGES = settings.STORAGES | {"default": memory}
    monkeypatch.setitem(storage.KEPT, FULL, 1)
    served = train(cast.admin).model
    dropped = train(cast.admin, preset="still").model.weights
    latest = train(cast.admin, preset="still").model

    assert list(choosing.usable(study, FULL)) == [latest, served]
    assert not any(map(default_storage.exists, dropped.files.values()))
    folder = full.folder_in_use(study)
    copied = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    assert copied == set(served.weights.files) > {"card.json", "encoder/model.safetensors"}

    folder.rename(folder.with_name("pruned elsewhere"))
    default_storage.delete(served.weights.files["weights.safetensors"])
    with pytest.raises(ModelUnavailableError, match="could not be fetched from the storage"):
        full.folder_in_use(study)
    assert list(folder.parent.iterdir()) == []
    assert train(cast.admin, preset="still").message.startswith(
        f"Promoted. Full classifier {served.pk} could not be loaded to compare."
    )


def test_a_cpu_scores_the_likeliest_pairs_once_and_a_gpu_would_score_all(
    study, cast, starters, monkeypatch
):
    monkeypatch.setenv("LOCKHORN_DEVICE", "cpu")
    monkeypatch.setattr(shortlist, "SIZE", 2)
    change(study, strategy="committee")
    add_invented(study, 1)
    add_invented(study, 1, "test", labelled=False)
    pairs = add_invented(study, 1, labelled=False)
    for pair, probability in zip(pairs, (0.1, 0.9, 0.2, 0.6), strict=True):
        change(pair, probability=probability)

    first, asked_for = run(study, "shortlist"), waiting(study)
    second = run(study, "shortlist")

    assert first.message.startswith("Scored 2 waiting pairs with the starter, on CPU")
    assert {opinion.pair for opinion in Opinion.objects.all()} == {pairs[1], pairs[3]}
    assert (asked_for, waiting(study)) == (["refit"], [])
    assert second.message == "No waiting pair needed a score."
    assert shortlist.unscored(study, everything=True) == [pairs[0].pk, pairs[2].pk]


def test_a_tagger_learns_from_imported_tags_and_never_from_a_models(study, cast, tagged, starters):
    own = Review.objects.filter(paper__split="train").first()
    change(own, tag_source="model")

    better, worse = train(cast.admin, "tagger"), train(cast.admin, "tagger", "still")

    assert better.message.startswith("Promoted. Compared with the starter. It is no worse on 2 ")
    assert worse.message.startswith(f"Not promoted. Compared with tagger {better.model.pk}.")
    assert (better.model.trained_on, better.model.score["value"]) == (11, 1)
    assert read_card(tagger.folder_in_use(study), kind="tagger").data["train"]["reviews"] == 11


def test_other_models_are_measured_on_the_random_slice(
    study, site_admin, labelled, tagged, starters, tmp_path
):
    labels = dict(enumerate(("entailment", "neutral", "contradiction")))
    nli = invented.save_tiny_model(
        tmp_path / "nli", kind="ForSequenceClassification", id2label=labels
    )

    for what, name in (("classifier", ""), ("starter-tagger", ""), ("nli", nli)):
        assert perform(recipes.measure(site_admin, what, name=name)).state == "done"

    found = study.measurements.order_by("id")
    assert [(m.name, m.scores.get("pairs"), m.scores.get("reviews")) for m in found] == [
        ("Starter classifier", 16, None),
        ("Starter tagger", None, 3),
        (f"Zero-shot NLI ({nli})", 16, None),
    ]


@pytest.mark.parametrize(
    ("kind", "arguments", "refusal"),
    [
        ("oracle", {}, "must be one of: classifier, tagger"),
        ("classifier", {"preset": "multitask"}, "preset must be one of"),
        ("tagger", {"epochs": 0}, "from 1 to 100 epochs"),
        ("tagger", {"base": "some/model"}, "Only a site administrator"),
    ],
)
def test_a_bad_request_for_training_is_refused(cast, kind, arguments, refusal):
    with pytest.raises(RuleError, match=refusal):
        recipes.train(cast.admin, kind, **arguments)
    assert not Job.objects.exists()


def test_only_admins_train_measure_and_choose(cast):
    for refused in (
        lambda: recipes.train(cast.eve, "classifier"),
        lambda: recipes.measure(cast.eve, "nli"),
        lambda: recipes.measure(cast.admin, "language-model", name="some/model"),
        lambda: choosing.pin(cast.eve, FULL, None),
        lambda: choosing.unpin(cast.eve, FULL),
        lambda: choosing.roll_back(cast.eve, FULL, 1),
    ):
        with pytest.raises(NotAllowedError):
            refused()


def test_a_second_request_does_not_silently_become_the_first(cast):
    recipes.train(cast.admin, "classifier")

    with pytest.raises(RuleError, match="already waiting"):
        recipes.train(cast.admin, "classifier", preset="paper")
