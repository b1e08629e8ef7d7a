import csv
import hashlib
import io
import json
import sys
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from annotation.domain import adjudication, bars, jobs, studies, working
from annotation.domain.answers import Answer
from annotation.domain.errors import NotAllowedError, RuleError
from annotation.domain.importing import pipeline
from annotation.domain.releases import changes, freezing, shelf
from annotation.models import Job, Paper
from annotation.models.releases import Release, ReleasedLabel
from corpus.reading import read
from tests.annotation.domain.lived_in import AWKWARD, TEST_PAPER, live_in
from tests.factories import at_once, change, ingest, paper, row


@pytest.fixture(autouse=True)
def _own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


def zipped(by, name="v1"):
    with shelf.download(by, name) as file:
        return file.read()


def unpacked(study, name="v1"):
    archive = zipfile.ZipFile(io.BytesIO(zipped(study, name)))
    return {path.removeprefix(f"{name}/"): archive.read(path) for path in archive.namelist()}


def rows(files, table, *columns):
    found = [
        json.loads(line)
        for split in ("train", "validation", "test")
        for line in files.get(f"jsonl/{table}-{split}.jsonl", b"").splitlines()
    ]
    return [tuple(each[column] for column in columns) for each in found]


def stored_files(tmp_path):
    return [path for path in (tmp_path / "files").rglob("*") if path.is_file()]


def test_a_release_holds_the_labels_verdicts_and_tags_by_split(study, cast):
    live_in(study, cast)
    freezing.freeze_now(study, "v1")

    files = unpacked(study)

    assert rows(files, "pairs", "paper_id", "label", "severity", "provenance", "split") == [
        ("007", "n", "", "imported", "train"),
        ("p", "c", "high", "agreed", "test"),
        ("p", "n", "", "expert", "test"),
        (TEST_PAPER, "c", "low", "gold", "test"),
    ]
    assert rows(files, "review_pairs", "paper_id", "pair_id", "verdict", "automatic") == [
        ("007", 1, "", False),
        ("p", 1, "c", False),
        ("p", 2, "n", True),
        ("p", 3, "n", True),
        (TEST_PAPER, 1, "c", False),
    ]
    assert rows(files, "tags", "review_index", "start", "end", "aspect")[:2] == [
        (0, 0, 19, "clarity"),
        (1, 0, 23, "clarity"),
    ]
    card = files["README.md"].decode()
    assert "| random slice | 2 | 1 | 1 | 50.0% |\n| no votes | 2 | 1 | 1 | 50.0% |" in card
    assert "2 waiting for an expert, 1 excluded, 3 still open" in card
    assert "The guidelines were at version 1. Votes by the version in force: 8 under" in card
    listed = dict(line.split()[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert listed == {path: hashlib.sha256(data).hexdigest() for path, data in files.items()}


def test_votes_are_under_lasting_pseudonyms_and_no_name_is_anywhere(study, cast):
    live_in(study, cast)
    for member in study.members.all():
        change(member, name=f"Zq{member.name}")
    freezing.request(cast.admin, "v1")
    study.jobs.exclude(kind="release").delete()
    working.work(jobs.SLOW)
    freezing.freeze_now(study, "v2")

    files = unpacked(study)

    raters = rows(files, "votes", "annotator")
    assert (len(raters), len(set(raters))) == (10, 4)
    assert raters == rows(unpacked(study, "v2"), "votes", "annotator")
    text = b"".join(data for path, data in files.items() if not path.endswith(("xlsx", "parquet")))
    assert [word for word in (b"Zq", b"thinks so", b"ben said", b"phone") if word in text] == []


@pytest.mark.parametrize("has_pyarrow", [True, False])
def test_hugging_face_datasets_opens_the_folder(study, cast, tmp_path, monkeypatch, has_pyarrow):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    live_in(study, cast)
    with monkeypatch.context() as without:
        if not has_pyarrow:
            without.setitem(sys.modules, "pyarrow", None)
        release = freezing.freeze_now(study, "v1")
    zipfile.ZipFile(io.BytesIO(zipped(study))).extractall(tmp_path)

    def load(*name):
        return datasets.load_dataset(str(tmp_path / "v1"), *name, cache_dir=str(tmp_path / "hf"))

    pairs = load()
    assert pairs.num_rows == {"train": 1, "test": 3}
    last = pairs["train"][-1]
    assert (last["paper_id"], last["hypothesis"], last["premise"]) == ("007", *AWKWARD)
    for name, table in release.manifest["tables"].items():
        assert load(name).num_rows == table["rows"]
    assert (tmp_path / "v1/parquet").exists() == has_pyarrow
    assert ("pip install pyarrow" in freezing.describe(release)) != has_pyarrow


def test_a_release_that_is_frozen_to_standard_output_is_only_its_zip(study, cast, capsysbinary):
    ingest(study, row("p1", 1, label="c"))

    call_command("release", "freeze", study.name, "v1", "--output=-")

    printed = hashlib.sha256(capsysbinary.readouterr().out).hexdigest()
    assert printed == shelf.find(study, "v1").sha256


def test_a_release_can_be_ingested_as_it_is(study, cast, tmp_path):
    live_in(study, cast)
    call_command("release", "freeze", study.name, "v1", f"--output={tmp_path}/v1.zip")

    pipeline.ingest("Copy", read([tmp_path / "v1.zip"]))

    copy = studies.find_study("Copy")
    freezing.freeze_now(copy, "v1")
    for table, columns in {
        "pairs": ("paper_id", "hypothesis", "line_pair", "label", "severity", "provenance"),
        "reviews": ("paper_id", "review_index", "body", "tag_source"),
        "tags": ("paper_id", "review_index", "start", "aspect"),
        "votes": ("paper_id", "line_pair", "label", "blind_label"),
    }.items():
        ours, theirs = (sorted(rows(unpacked(each), table, *columns)) for each in (study, copy))
        assert theirs == ours


def test_a_release_never_changes(study, cast):
    ingest(study, row(label="c"))
    release = freezing.freeze_now(study, "v1")
    first = zipped(cast.admin)

    ingest(study, row(label="n"))
    with pytest.raises(RuleError, match="already a release called V1"):
        freezing.request(cast.admin, "V1")

    assert zipped(cast.admin) == first
    assert hashlib.sha256(first).hexdigest() == release.sha256
    with default_storage.open(release.stored, "ab") as file:
        file.write(b"!")
    with pytest.raises(RuleError, match="missing or damaged"):
        zipped(cast.admin)


@pytest.mark.parametrize("name", ["", "../v1", "v 1", "v1.", "-v", "é", "v" * 65])
def test_a_name_must_be_safe_as_a_folder(study, cast, name):
    with pytest.raises(RuleError, match="A release's name is up to 64"):
        freezing.request(cast.admin, name)


@pytest.mark.django_db(transaction=True)
def test_labels_that_come_during_a_freeze_are_in_none_of_its_files(study):
    ingest(study, row(label="c"))

    def label_meanwhile(stage, done, total):
        late = [row(f"q{done}", label="n", annotator=name) for name in "xy"]
        assert at_once(lambda: ingest(study, *late)["votes"]) == [2]

    release = freezing.freeze_now(study, "v1", label_meanwhile)

    files = unpacked(study)
    assert [len(rows(files, table)) for table in ("pairs", "votes", "papers")] == [1, 0, 1]
    assert (release.manifest["figures"]["labels"], release.labels.count()) == ({"c": 1, "n": 0}, 1)


def test_a_freeze_that_is_cancelled_at_the_last_moment_leaves_nothing(study, cast, tmp_path):
    ingest(study, row(label="c"))
    job = freezing.request(cast.admin, "v1")
    change(job, state=Job.State.RUNNING)

    class Cancelled(working.Run):
        def write(self):
            jobs.cancel(cast.admin, job.pk)
            return super().write()

    with pytest.raises(working.StoppedError):
        freezing.freeze(Cancelled(job))

    assert (Release.objects.count(), ReleasedLabel.objects.count()) == (0, 0)
    assert stored_files(tmp_path) == []


def test_the_draft_of_a_killed_freeze_is_hidden_and_later_swept(study, tmp_path, clock):
    ingest(study, row(label="c"))
    change(freezing.freeze_now(study, "v1"), frozen=False, created_at=clock.now)
    assert list(shelf.listed(study)) == []

    again = freezing.freeze_now(study, "v1")
    clock.advance(days=1)
    freezing.sweep()

    assert list(Release.objects.all()) == [again]
    assert stored_files(tmp_path) == [tmp_path / "files" / again.stored]


def test_a_barred_admin_downloads_only_releases_without_that_paper(study, cast):
    ingest(study, row("p", label="c"))
    freezing.freeze_now(study, "v1")
    ingest(study, paper("q"), row("q", label="c"), row("r", label="n"))
    freezing.freeze_now(study, "v2")
    bars.step_back_from_paper(cast.admin, Paper.objects.get(key="q").pk)

    assert zipped(cast.admin) == zipped(study)
    with pytest.raises(NotAllowedError, match="barred"):
        shelf.download(cast.admin, "v2")
    with pytest.raises(NotAllowedError):
        shelf.download(cast.eve, "v1")
    assert [pair.paper.key for pair in changes.between(cast.admin, "v1", "v2").pairs] == ["r"]


def test_the_changes_between_two_releases(study, cast):
    pairs = live_in(study, cast)
    ingest(study, row("q", label="c", severity="low"))
    freezing.freeze_now(study, "v1")
    adjudication.reopen(cast.eve, pairs[1].pk)
    adjudication.decide(cast.eve, pairs[3].pk, Answer("c"))
    ingest(
        study,
        row("q", label="c", severity="high"),
        row("007", hypothesis=AWKWARD[0], premise=AWKWARD[1], label="c"),
    )
    freezing.freeze_now(study, "v2")
    output, summary = io.StringIO(), io.StringIO()

    call_command("release", "diff", study.name, "v1", "v2", stdout=output, stderr=summary)

    names = ("change", "paper_id", "old_label", "new_label", "new_severity")
    found = csv.DictReader(io.StringIO(output.getvalue(), newline=""))
    assert [tuple(each[name] for name in names) for each in found] == [
        ("revised", "q", "c", "c", "high"),
        ("removed", "p", "n", "", ""),
        ("relabelled", "007", "n", "c", ""),
        ("added", "p", "", "c", ""),
    ]
    assert summary.getvalue() == (
        "Final labels: 1 relabelled, 1 revised, 1 removed, 1 added.\nContradictions: 3 to 5.\n"
    )
