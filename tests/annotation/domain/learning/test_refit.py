from dataclasses import replace

import pytest

from annotation.domain import adjudication, jobs, settling
from annotation.domain.answers import Answer
from annotation.domain.errors import RuleError
from annotation.domain.learning import (
    choosing,
    ordering,
    overview,
    refit,
    schedule,
    snapshot,
    storage,
)
from annotation.models import Decision, Job, TrainedModel, Vector
from annotation.models.learning import Opinion, Weights
from tests.annotation.domain.learning.studies import (
    add_invented,
    invented_rows,
    new_keys,
    perform,
    run,
    waiting,
)
from tests.factories import add_papers, change, ingest, label_next, row

pytestmark = pytest.mark.model

FAST = TrainedModel.Kind.FAST


@pytest.fixture(autouse=True)
def _no_exploring(monkeypatch):
    monkeypatch.setattr(ordering, "EXPLORATION", 0)


def queue(study):
    return list(study.pairs.filter(needed__gt=0, held_out=False).order_by("-priority"))


def probabilities(study):
    return [pair.probability for pair in sorted(queue(study), key=lambda pair: pair.pk)]


def add_varied(study):
    """One paper to a pair, from a plain contradiction to none at all."""
    faults = [
        "The paper is poorly written and hard to follow.",
        "The writing could be clearer.",
        "Section 3 is hard to follow.",
        "The legend of Figure 4 uses too small a font.",
    ]
    praise = "The paper is well written and easy to follow."
    keys = new_keys(study, len(faults))
    ingest(
        study, *(row(k, hypothesis=praise, premise=f) for k, f in zip(keys, faults, strict=True))
    )


def test_single_votes_teach_decisions_override_and_held_out_papers_never_teach(study, cast):
    (key,), (held_out,) = new_keys(study, 1), new_keys(study, 1, "validation")
    votes = ["c", "cc", "cn", "cn", "nn", ""]
    ingest(
        study,
        *(row(key, n) for n in range(len(votes))),
        *(
            row(key, n, label=value, annotator=f"voter {voter}")
            for n, values in enumerate(votes)
            for voter, value in enumerate(values)
        ),
        row(held_out, label="c"),
        row(new_keys(study, 1, "test")[0], label="c", annotator="voter 0"),
    )
    pairs = list(study.pairs.filter(paper__key=key).order_by("line_pair"))
    adjudication.decide(cast.eve, pairs[3].pk, Answer("n"))
    adjudication.reopen(cast.eve, pairs[4].pk)
    settling.replace_decision(Decision(pair=pairs[5], value="c", provenance="editor"))

    rows = snapshot.rows_of(study)
    found = snapshot.lessons(study, rows)

    taught = zip(found.places, found.targets, found.weights, strict=True)
    assert {rows[place].id: (target, weight) for place, target, weight in taught} == {
        pairs[0].pk: (1, 0.6),
        pairs[1].pk: (1, 1),
        pairs[2].pk: (0.5, 1),
        pairs[3].pk: (0, 1),
        pairs[5].pk: (1, 1),
    }


def test_with_no_labels_the_starter_already_harvests_the_plain_contradiction(study, cast):
    change(study, strategy="harvest")
    add_varied(study)

    job = run(study, "refit")
    label = label_next(cast.ann).pair.labels.get()

    assert (job.message, job.model.trained_on) == ("Reordered 4 pairs.", 0)
    assert label.pair.second.text == "The paper is poorly written and hard to follow."
    assert (label.strategy, label.chosen_by) == ("harvest", job.model)


@pytest.mark.parametrize("strategy", ["uncertainty", "diverse", "committee"])
def test_the_least_sure_pair_comes_first(study, strategy):
    change(study, strategy=strategy)
    add_varied(study)

    run(study, "refit")

    doubts = [abs(pair.probability - 0.5) for pair in queue(study)]
    assert doubts == sorted(doubts)


def test_the_committee_serves_what_the_full_classifier_disputes(study):
    change(study, strategy="committee")
    add_varied(study)
    run(study, "refit")
    asked_for = waiting(study)
    disputed = min(queue(study), key=lambda pair: pair.probability)
    for pair in queue(study):
        Opinion.objects.create(pair=pair, probability=1 if pair == disputed else pair.probability)

    run(study, "refit")

    assert queue(study)[0] == disputed
    assert (asked_for, waiting(study)) == (["shortlist"], [])


@pytest.mark.parametrize(("strategy", "heeded"), [("harvest", True), ("uncertainty", False)])
def test_harvest_heeds_the_full_classifier_as_simulate_does(study, strategy, heeded):
    change(study, strategy=strategy)
    add_varied(study)
    run(study, "refit")
    asked_for, before, last = waiting(study), queue(study), queue(study)[-1]
    for pair in before:
        Opinion.objects.create(pair=pair, probability=float(pair == last))

    run(study, "refit")

    assert queue(study)[0] == (last if heeded else before[0])
    assert asked_for == ["shortlist"] * heeded


def test_exploring_lifts_a_pair_of_an_aspect_that_has_no_labels(study, monkeypatch):
    change(study, strategy="harvest")
    add_invented(study, 8)
    add_invented(study, 5, labelled=False)
    remarks = {"hypothesis": "The code is attached.", "premise": "Table 9 omits one seed."}
    ingest(study, row(new_keys(study, 1)[0], aspect="replicability", **remarks))
    starved, priorities = study.pairs.get(aspect="replicability"), []

    for share in (0, 0.25):
        monkeypatch.setattr(ordering, "EXPLORATION", share)
        run(study, "refit")
        priorities.append(study.pairs.get(pk=starved.pk).priority)

    assert priorities[0] < 1.5 < priorities[1]


def test_random_order_keeps_papers_whole_and_stays_put(study):
    change(study, strategy="random")
    add_papers(study, papers=6, pairs=3)

    run(study, "refit")
    first = queue(study)
    run(study, "refit")

    papers = [pair.paper_id for pair in first]
    assert papers == [paper for paper in papers[::3] for _ in range(3)] != sorted(papers)
    assert {pair.useful for pair in first} == {True}
    assert queue(study) == first


def test_a_paper_with_many_useful_pairs_is_worth_its_reading_first(study):
    lone, rich = new_keys(study, 2)
    pair = invented_rows(lone, labelled=False)[0]
    ingest(study, pair, *(replace(pair, paper_id=rich, line_pair=f"(0, {n})") for n in range(5)))

    run(study, "refit")

    assert [pair.paper.key for pair in queue(study)] == [rich] * 5 + [lone]


def test_labels_move_the_probabilities_and_leave_the_random_slice_in_its_order(study):
    add_invented(study, 1, labelled=False)
    held_out = add_invented(study, 1, "test", labelled=False)
    run(study, "refit")
    before = probabilities(study)
    add_invented(study, 8)

    run(study, "refit")

    after = probabilities(study)
    assert min(after[::2]) > 0.5 > max(after[1::2])
    assert after[0] - after[1] > before[0] - before[1]
    stored = study.pairs.filter(held_out=True).order_by("id")
    assert [pair.priority for pair in stored] == [pair.priority for pair in held_out]


def test_a_big_study_is_reordered_as_soon_as_its_first_comments_are_encoded(study, monkeypatch):
    monkeypatch.setattr(refit, "FIRST_ROUND", 4)
    add_papers(study, papers=4)

    first = run(study, "refit")
    ranked, asked_for = sum(p is not None for p in probabilities(study)), waiting(study)
    second = run(study, "refit")

    assert first.message == "Reordered 2 pairs. The next run encodes more of the other 2."
    assert (ranked, asked_for) == (2, ["refit"])
    assert (second.message, waiting(study), Vector.objects.count()) == ("Reordered 4 pairs.", [], 8)


def test_rolling_back_restores_the_earlier_learner_until_it_is_unpinned(study, cast):
    add_invented(study, 1, labelled=False)
    first = run(study, "refit").model
    before = probabilities(study)
    add_invented(study, 8)
    second = run(study, "refit").model
    learnt = probabilities(study)

    choosing.roll_back(cast.admin, FAST, second.pk)
    change(study, strategy="harvest")
    pinned = run(study, "refit")
    while_pinned, label = probabilities(study), label_next(cast.ann).pair.labels.get()
    choosing.unpin(cast.admin, FAST)
    latest = run(study, "refit").model

    assert pinned.message == "Reordered 4 pairs with the pinned learner."
    assert while_pinned == pytest.approx(before, abs=1e-4)
    assert while_pinned != pytest.approx(learnt, abs=0.05)
    assert (label.chosen_by, label.strategy) == (first, "harvest")
    assert choosing.in_use(study, FAST) == latest
    with pytest.raises(RuleError, match="No earlier fast learner"):
        choosing.roll_back(cast.admin, FAST, first.pk)


def test_a_learner_pinned_from_another_encoder_is_refused_in_words(study, cast):
    add_papers(study)
    model = run(study, "refit").model
    choosing.pin(cast.admin, FAST, model.pk)
    change(model, base="another")

    job = perform(jobs.request(study, "refit"))

    assert job.message == "The pinned fast learner was fitted with another encoder. Unpin it."


def test_old_learners_and_runs_are_dropped_but_not_the_pinned_one(study, cast, monkeypatch):
    monkeypatch.setitem(storage.KEPT, FAST, 2)
    monkeypatch.setattr(refit, "KEPT_RUNS", 3)
    add_papers(study)
    pinned = run(study, "refit").model
    choosing.pin(cast.admin, FAST, pinned.pk)

    later = [run(study, "refit") for _ in range(5)]

    kept = [pinned.pk, later[-2].model.pk, later[-1].model.pk]
    assert list(Weights.objects.order_by("pk").values_list("pk", flat=True)) == kept
    assert list(study.jobs.filter(kind="refit").order_by("id")) == later[-3:]
    assert study.trained_models.count() == 6


def test_the_random_slice_scores_the_learner_and_estimates_what_is_left(study, cast):
    add_invented(study, 8)
    add_invented(study, 3, "validation")
    add_invented(study, 3, "test")
    add_invented(study, 10, labelled=False)
    flagged = add_invented(study, 1, "test", labelled=False)[1]
    settling.replace_decision(Decision(pair=flagged, value="c", provenance="editor"))

    model = run(study, "refit").model

    outlook = overview.outlook(cast.admin)
    prospect = overview.prospect(outlook)
    assert (model.trained_on, model.scores["pairs"], model.score["value"]) == (32, 12, 1)
    assert (outlook.scores["pairs"], outlook.scores["f1"]["value"]) == (24, 1)
    assert sum(one["n"] for one in outlook.calibration) == 24
    assert (prospect.found, prospect.pairs, prospect.can_stop) == (29, 43, False)
    assert prospect.low <= 22 <= prospect.high < 35


def test_slow_jobs_are_asked_for_as_labels_grow_and_not_again_after_a_failure(study, monkeypatch):
    monkeypatch.setattr(schedule, "FIRST_TRAINING", 16)
    monkeypatch.setattr(schedule, "FIRST_ASSESSMENT", 16)
    asked_for = []
    for papers, split in ((4, "train"), (3, "validation"), (1, "train"), (1, "train")):
        add_invented(study, papers, split)
        run(study, "refit")
        asked_for.append(waiting(study))
        Job.objects.filter(state="queued").update(state="failed")

    assert asked_for == [["assess"], ["classifier"], ["assess"], ["assess", "classifier"]]
