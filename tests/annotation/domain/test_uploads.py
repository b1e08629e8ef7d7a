import errno
import gzip
import io
import zipfile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage
from django.urls import reverse

from annotation.domain import bars, jobs, uploads, working
from annotation.domain.errors import NotAllowedError, RuleError
from annotation.models import Import, Job, Paper, Review
from corpus.writing import write_pairs, write_papers
from tests.factories import change, ingest, paper, row

PAPERS = "".join(write_papers([paper("p", 2), paper("q")])).encode()
PAIRS = "".join(write_pairs([row("p", label="c")], format="csv")).encode()
SHEET = "Nr;Opinion;Reviewer e-mail\n1;Très clair.;a@example.org\n1;Illisible.;b@example.org\n"


@pytest.fixture(autouse=True)
def stored(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return lambda: [path for path in tmp_path.rglob("*") if path.is_file()]


def worked(member, upload):
    """The upload once the worker has done its one job."""
    Job.objects.exclude(subject=str(upload.pk)).delete()
    job = Job.objects.get(state=Job.State.QUEUED)
    change(job, state=Job.State.RUNNING)
    run = uploads.run_preview if job.kind == "preview" else uploads.run_import
    change(job, message=run(working.Run(job)), state=Job.State.DONE)
    return uploads.find(member, upload.pk)


def previewed(member, files, **options):
    sent = [ContentFile(data, name=name) for name, data in files.items()]
    return worked(member, uploads.receive(member, sent, uploads.Options(**options)))


def imported(member, upload):
    return worked(member, uploads.start_import(member, upload.pk))


def test_files_are_previewed_then_imported_then_deleted(study, cast, stored, tmp_path):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("gold.csv", PAIRS)
    files = {"../../p.gz": gzip.compress(PAPERS), "gold.zip": archive.getvalue(), "a.txt": b""}

    upload = previewed(cast.admin, files, gold=True)

    assert (upload.state, study.papers.count()) == ("ready", 0)
    assert upload.preview["formats"] == {"Lockhorn papers": 1, "Table of pairs": 1}
    assert dict(upload.preview["counts"]) == {
        "papers": 2,
        "reviews": 4,
        "rows of pairs": 1,
        "final labels": 1,
    }
    assert upload.preview["warnings"] == ["skipped a.txt: the file is empty"]
    assert [path.parent for path in stored()] == [tmp_path / "files/uploads"] * 3

    upload = imported(cast.admin, upload)

    assert (upload.state, upload.preview["papers"], stored()) == ("imported", [], [])
    assert upload.job.message == (
        "Added 2 papers, 4 reviews, 2 review pairs, 3 pairs, 1 final label."
    )
    assert study.pairs.get(label="c").gold


def test_another_paper_under_a_known_id_is_warned_of_before_and_after(study, cast):
    ingest(study, paper("12"), row("13"))
    sheet = b"paper,title,review,summary\n12,On bats,Too long.,Bats.\n13,On moss,Thin.,Moss.\n"

    upload = previewed(cast.admin, {"other.csv": sheet})

    [warning] = upload.preview["warnings"]
    assert warning.startswith("The study already has reviews for 1 of these papers, such as “12”.")
    assert "--" not in upload.preview["papers"][0]["first_review"]
    assert imported(cast.admin, upload).job.message.endswith(
        "Changed the title of 1 paper: check that no two papers share an id."
    )


def test_a_problem_names_the_persons_file_and_line_and_blocks_the_import(cast):
    upload = previewed(cast.admin, {"mine.csv": PAIRS + PAIRS.splitlines()[1][:-2] + b"n,\n"})

    assert upload.problem == (
        "mine.csv, line 3: this pair has another label from the same import, at mine.csv, line 2"
    )
    with pytest.raises(RuleError, match="Needs attention"):
        uploads.start_import(cast.admin, upload.pk)


def test_unfamiliar_columns_are_mapped_and_confidential_ones_left_out(study, cast, client_of):
    upload = previewed(cast.admin, {"sheet.csv": SHEET.encode("cp1252")})
    assert upload.preview["needed"] == ["paper_id", "text"]

    client_of(cast.admin).post(
        reverse("upload", args=[study.slug, upload.pk]),
        {"column_paper_id": "Nr", "column_text": ["Opinion"]},
    )
    upload = imported(cast.admin, worked(cast.admin, upload))

    assert upload.preview["warnings"] == [
        "sheet.csv: read as Windows-1252, since line 2 is not UTF-8",
        "left out the confidential field 'Reviewer e-mail'",
    ]
    assert list(Review.objects.order_by("id").values_list("text", "extra")) == [
        ("Très clair.", {}),
        ("Illisible.", {}),
    ]
    assert study.jobs.filter(kind="tag", state=Job.State.QUEUED).count() == 1


def test_discarding_deletes_the_files_and_stops_a_waiting_import(study, cast, stored):
    upload = previewed(cast.admin, {"papers.jsonl": PAPERS})
    uploads.start_import(cast.admin, upload.pk)

    uploads.discard(cast.admin, upload.pk)
    working.work(jobs.SLOW)

    upload = uploads.find(cast.admin, upload.pk)
    assert (upload.state, upload.preview, stored(), study.papers.count()) == (
        "discarded",
        {},
        [],
        0,
    )


def test_an_import_whose_worker_died_after_publishing_is_finished_not_repeated(study, cast, stored):
    upload = uploads.start_import(cast.admin, previewed(cast.admin, {"p.jsonl": PAPERS}).pk)
    change(upload.job, state=Job.State.RUNNING)

    class Dying(working.Run):
        def report(self, stage, done=0, total=0):
            if stage == "Storing":
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        uploads.run_import(Dying(upload.job))
    change(upload.job, state=Job.State.QUEUED)

    assert worked(cast.admin, upload).job.message.startswith("Added 2 papers")
    assert (Import.objects.count(), study.pairs.count(), stored()) == (1, 3, [])


def test_files_that_nobody_came_back_for_are_deleted(cast, stored, clock):
    change(previewed(cast.admin, {"papers.jsonl": PAPERS}), created_at=clock.now)
    uploads.sweep()
    assert len(stored()) == 1

    clock.advance(days=8)
    uploads.sweep()

    assert (stored(), uploads.listed(cast.admin).get().state) == ([], "discarded")


def test_files_that_cannot_be_deleted_yet_fail_no_import(cast, stored, monkeypatch):
    def refuse(storage, name):
        raise OSError(errno.EIO, "Input/output error")

    with monkeypatch.context() as patched:
        patched.setattr(FileSystemStorage, "delete", refuse)
        upload = imported(cast.admin, previewed(cast.admin, {"papers.jsonl": PAPERS}))
    assert (upload.state, upload.problem, len(stored())) == ("imported", "", 1)

    uploads.sweep()
    assert stored() == []


def test_the_sample_leaves_out_a_paper_that_the_admin_is_barred_from(study, cast):
    ingest(study, paper("p"))
    bars.step_back_from_paper(cast.admin, Paper.objects.get().pk)

    found = previewed(cast.admin, {"papers.jsonl": PAPERS, "pairs.csv": PAIRS}).preview

    assert ([each["paper_id"] for each in found["papers"]], found["pairs"]) == (["q"], [])


def test_too_large_an_upload_is_refused_unread_and_a_forged_one_too(study, cast, client_of, stored):
    client, url = client_of(cast.admin), reverse("uploads", args=[study.slug])
    client.handler.enforce_csrf_checks = True

    large = client.post(url, b"", content_type="text/csv", CONTENT_LENGTH=str(2 * 1024**3))
    forged = client.post(url, {"files": ContentFile(PAPERS, name="papers.jsonl")})

    assert (large.status_code, forged.status_code, stored()) == (400, 403, [])
    assert "100 files and 1 GiB" in large.text


def test_an_unknown_encoding_and_the_wrong_role_are_refused(cast, stored):
    with pytest.raises(RuleError, match="'klingon' is not an encoding"):
        previewed(cast.admin, {"papers.jsonl": PAPERS}, encoding="klingon")
    with pytest.raises(NotAllowedError):
        previewed(cast.eve, {"papers.jsonl": PAPERS})

    assert stored() == []
