import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from safetensors.numpy import save

from annotation.domain import jobs, labelling
from annotation.domain.answers import Answer
from annotation.domain.learning import storage
from annotation.domain.queue import leases
from annotation.models import Label, Lease
from benchmarks.faults import checks, set_ups
from tests.deployment import ROOT
from tests.factories import add_papers, change


def test_no_promise_is_broken_by_a_few_kills_and_a_full_disk():
    production = bool(os.environ.get("DATABASE_URL"))
    set_up = set_ups.Production if production else set_ups.Embedded
    if lacking := set_up.lacking():
        pytest.skip(f"needs {lacking}")
    targets = [set_ups.WEB, set_ups.SLOW]
    if production:
        targets = [set_ups.REDIS, set_ups.POSTGRESQL, set_ups.SLOW]

    run = subprocess.run(
        [
            *(sys.executable, "-m", "benchmarks.faults", set_up.__name__.lower(), "--no-models"),
            *("--clients=4", "--job-timeout=3", f"--kills={len(targets)}", "--only", *targets),
        ],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )

    assert run.returncode == 0, run.stdout + run.stderr
    assert f"Kills: {len(targets)}\n" in run.stdout
    assert int(re.search(r"Labels acknowledged: (\d+)", run.stdout)[1]) > len(targets)


def kinds(breaches):
    return [breach.partition(":")[0] for breach in breaches]


@pytest.fixture
def told(study, cast):
    """Two people's answers for one pair, as the clients record them."""
    add_papers(study)
    answers = []
    for member in cast.ann, cast.ben:
        token = leases.next_lease(member).token
        labelling.submit(member, token, Answer("n", reason=member.name))
        answers.append((str(token), "n", member.name))
    assert [*checks.labels(answers), *checks.pairs()] == []
    return answers


def test_the_checks_see_a_lost_label(told):
    Label.objects.get(basis="ann").delete()

    assert kinds([*checks.labels(told), *checks.pairs()]) == ["Lost", "Miscounted"]


def test_the_checks_see_a_doubled_label(told):
    label = Label.objects.get(basis="ann")
    label.pk, label.current, label.blind = None, False, False
    label.save()

    assert kinds(checks.labels(told)) == ["Doubled"]


def test_the_checks_see_a_third_lease(told, cast):
    lease = Lease.objects.values("pair_id", "visit_id", "served_at", "expires_at").first()
    Lease.objects.create(member=cast.cat, **lease)

    assert kinds(checks.pairs()) == ["Over-assigned"]


def test_the_checks_see_a_stuck_job_and_one_that_failed_for_no_fault(study):
    seen = [jobs.request(study, kind) for kind in ("refit", "release", "classifier")]
    change(seen[1], state="failed", message="An unexpected KeyError.")
    change(seen[2], state="failed", message="Its worker stopped 3 times.")

    assert kinds(checks.jobs(seen)) == ["Stuck", "Failed"]


@pytest.mark.parametrize("where", ["storage", "copy"])
def test_the_checks_see_half_a_model(study, settings, tmp_path, where):
    settings.DATA_FOLDER, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    saved, name = tmp_path / "saved", "weights.safetensors"
    (saved / "encoder").mkdir(parents=True)
    (saved / "card.json").write_text("{}")
    for path in saved / name, saved / "encoder" / "model.safetensors":
        path.write_bytes(save({}))
    with storage.stored(saved) as weights:
        weights.model = study.trained_models.create(kind="full", trained_on=0)
        weights.save()
    path = Path(default_storage.path(weights.files[name]))
    if where == "copy":
        path = storage.folder_of(weights.model) / name
    assert list(checks.models()) == []

    path.write_bytes(path.read_bytes()[:-1])

    assert kinds(checks.models()) == ["Half-written"]


def test_every_test_that_the_manual_names_exists():
    named = re.findall(r"`(\S+\.py)::(\w+)`", (ROOT / "docs" / "faults.md").read_text())

    assert len(named) >= 12
    for path, name in named:
        assert f"\ndef {name}(" in (ROOT / "tests" / path).read_text(), name
