import subprocess
import sys

import pytest
from django.urls import reverse

from annotation.domain import jobs
from annotation.domain.learning import choosing, overview
from annotation.models import Job, Reveal, TrainedModel, User
from annotation.models.learning import Doubt, Outlook, Weights
from tests.factories import add_gold, change


def url(study, route, *arguments):
    return reverse(route, args=[study.slug, *arguments])


def words(response):
    return " ".join(response.text.split())


def add_model(study, kind="fast", trained_on=10, **fields):
    scores = {"pairs": 40, "average_precision": {"value": 0.625, "low": 0.5, "high": 0.75}}
    model = study.trained_models.create(kind=kind, trained_on=trained_on, scores=scores, **fields)
    Weights.objects.create(model=model)
    choosing.promote(model)
    return model


def add_outlook(study, found, **remaining):
    remaining = {"value": None, "low": None, "high": None, "n": 900, "reason": ""} | remaining
    Outlook(
        study=study, scores={}, calibration=[], remaining=remaining, found=found, begun=0
    ).save()


def test_a_new_study_says_what_is_missing(study, cast, client_of):
    change(study, strategy="committee")

    page = words(client_of(cast.admin).get(url(study, "models")))

    assert "No worker is running the fast or the slow" in page
    assert "No model has been fitted yet" in page
    assert "The full classifier has no scores for the waiting pairs yet" in page


@pytest.mark.parametrize(
    ("found", "remaining", "advice"),
    [
        (3, {"reason": "It needs 5 papers."}, "3 contradictions found so far. It needs 5 papers."),
        (
            94,
            {"value": 3, "low": 0, "high": 6},
            "Up to 6 may be left, and about one unlabelled pair in 300",
        ),
        (95, {"value": 3, "low": 0, "high": 5}, "You can stop."),
        (0, {"value": 0.2, "low": 0, "high": 1}, "Up to 1 may be left. Stop when"),
        (7, {"value": 0, "low": 0, "high": 0, "n": 0}, "Every pair has a label, and 7 are"),
    ],
)
def test_the_page_says_when_to_stop(study, cast, client_of, found, remaining, advice):
    add_outlook(study, found, **remaining)

    assert advice in words(client_of(cast.admin).get(url(study, "models")))


def test_polling_brings_the_results_only_when_they_are_new(study, cast, client_of):
    client, address = client_of(cast.admin), url(study, "models-status")
    seen = {"X-Seen": client.get(url(study, "models")).context["stamp"]}

    unchanged = client.get(address, headers=seen).text
    add_model(study)
    changed = client.get(address, headers=seen).text

    assert ("When to stop" in unchanged, "Learning curve" in changed) == (False, True)


def test_the_curve_keeps_the_latest_model_at_each_size_and_is_thinned(study, cast):
    for size in range(61):
        add_model(study, trained_on=size)
    latest = add_model(study, trained_on=60)

    curve = overview.curve(cast.admin, TrainedModel.Kind.FAST)

    assert ([model.trained_on for model in curve], curve[-1]) == ([*range(0, 61, 3)], latest)


def test_a_failure_stays_listed_among_many_refits(study, cast, client_of):
    change(jobs.request(study, "classifier"), state="failed", message="Too <few> labels.")
    for _ in range(10):
        change(jobs.request(study, "refit"), state="done")

    assert "Too &lt;few&gt; labels." in client_of(cast.admin).get(url(study, "models")).text


def test_an_admin_rolls_back_pins_and_unpins(study, cast, client_of):
    client = client_of(cast.admin)
    first, second = add_model(study, "full"), add_model(study, "full")
    in_use = []

    for route, model in (("roll-back-model", second.pk), ("pin-model", "starter")):
        client.post(url(study, route, "full"), {"model": model})
        in_use.append(choosing.in_use(study, TrainedModel.Kind.FULL))
    pinned = words(client.get(url(study, "models")))
    client.post(url(study, "unpin-model", "full"))

    assert in_use == [first, None]
    assert ("admin pinned it on" in pinned, study.pins.exists()) == (True, False)
    assert client.get(url(study, "kept-models", "full")).text.count('name="model"') == 3


@pytest.mark.parametrize(
    ("kind", "model", "status"),
    [("full", "", 409), ("full", "9" * 30, 409), ("fast", "starter", 409), ("other", "1", 404)],
)
def test_a_model_that_is_not_there_cannot_be_pinned(study, cast, client_of, kind, model, status):
    response = client_of(cast.admin).post(url(study, "pin-model", kind), {"model": model})

    assert (response.status_code, study.pins.exists()) == (status, False)


def test_only_a_site_administrator_is_offered_and_allowed_another_base(study, cast, client_of):
    client, address = client_of(cast.admin), url(study, "train-model")
    asked = {"recipe": "tagger multitask", "epochs": 2, "base": "some/model"}

    assert 'name="base"' not in client.get(address).text
    assert "language-model" not in client.get(url(study, "measure-model")).text
    assert client.post(address, asked).status_code == 403
    User.objects.filter(pk=cast.admin.user_id).update(is_superuser=True)
    client.post(address, asked)

    job = Job.objects.get(kind="tagger")
    assert job.arguments == {"preset": "multitask", "epochs": 2, "base": "some/model", "labels": 0}


def test_showing_a_doubt_reveals_its_pair(study, cast, client_of):
    pair, _ = add_gold(study)
    Doubt.objects.create(pair=pair, label="c", chance=0.031)

    page = words(client_of(cast.eve).get(url(study, "doubts")))

    assert "Labelled <strong>C</strong> (gold). The model gives that 3.1%." in page
    assert list(Reveal.objects.values_list("member", "pair")) == [(cast.eve.pk, pair.pk)]


def test_the_web_process_loads_no_model_library():
    script = (
        "import sys, django; django.setup(); import lockhorn.urls; "
        "from annotation.domain.learning import full, tagger; "
        "print({'torch', 'sklearn', 'transformers'} & set(sys.modules))"
    )

    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    assert done.stdout == "set()\n", done.stderr
