import errno
import gzip
import tempfile

import pytest
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.utils import timezone

from annotation.domain import jobs, patrol, uploads, working
from annotation.domain.errors import NotFoundError
from annotation.domain.reports import analysis, progress, submitting, uploading, visibility
from annotation.models.reports import ReportUpload
from modeling.errors import ModelError
from tests.reports import NOVEL, OLD, by_last_words, file_of, keys_for, reviewed


def upload(member, work, *files):
    made = uploading.receive(member, files, venue="Tides")
    ReportUpload.objects.filter(pk=made.pk).update(created_at=timezone.now())
    work()
    return visibility.find_upload(member, made.pk)


def stored_files(settings):
    return list(settings.MEDIA_ROOT.glob("uploads/*"))


def test_a_venue_is_read_and_analysed_and_its_files_go(cast, work, settings):
    made = upload(cast.editor, work, file_of(reviewed("a", NOVEL, OLD), reviewed("b")))

    assert (made.state, stored_files(settings)) == ("read", [])
    assert keys_for(cast.editor) == ["b", "a"]
    assert NOVEL not in str(made.preview)
    with pytest.raises(NotFoundError):
        visibility.find_upload(cast.admin, made.pk)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b'{"id": "x", "reviews": [', "second.txt"),
        (
            b"paper_id,hypothesis,premise,aspect,s1,s2\np,A.,B.,clarity,positive,negative\n",
            "needs papers",
        ),
    ],
)
def test_a_faulty_upload_stores_no_paper_and_is_swept(
    cast, work, settings, clock, content, problem
):
    files = [file_of(reviewed("a"))] if problem == "second.txt" else []

    made = upload(cast.editor, work, *files, SimpleUploadedFile("second.txt", content))

    assert (made.state, keys_for(cast.editor)) == ("refused", [])
    assert problem in made.preview["problem"]
    uploading.sweep()
    assert stored_files(settings)
    clock.advance(days=8)
    uploading.sweep()
    assert (stored_files(settings), ReportUpload.objects.count()) == ([], 0)


def test_unfamiliar_columns_can_be_mapped(cast, work):
    table = SimpleUploadedFile("t.csv", f"Nr,Urteil\n7,{NOVEL}\n7,{OLD}\n".encode())
    made = upload(cast.editor, work, table)
    assert made.preview["columns"] == ["Nr", "Urteil"]

    columns = {"paper_id": ["Nr"], "text": ["Urteil"]}
    uploading.read_again(cast.editor, made.pk, uploads.Options(columns=columns))
    work()

    assert keys_for(cast.editor, aspect="originality") == ["7"]


def test_one_paper_that_fails_stops_no_other_and_can_be_tried_again(cast, work, monkeypatch):
    def odd(paper):
        return 1 / 0 if paper.id == "odd" else by_last_words(paper)

    with monkeypatch.context() as patched:
        patched.setattr(analysis, "_load", lambda run: odd)
        upload(cast.editor, work, file_of(reviewed("odd"), reviewed("fine")))
    assert (progress.measure(cast.editor).failed, keys_for(cast.editor, status="open")) == (
        1,
        ["fine"],
    )

    submitting.retry(cast.editor)
    work()
    assert keys_for(cast.editor, status="open") == ["odd", "fine"]


def test_a_missing_model_is_explained_and_loses_nothing(cast, work, monkeypatch):
    def missing(run):
        raise ModelError("The model could not be downloaded.")

    with monkeypatch.context() as patched:
        patched.setattr(analysis, "_load", missing)
        upload(cast.editor, work, file_of(reviewed("a")))
    assert progress.measure(cast.editor).problem == "The model could not be downloaded."

    submitting.retry(cast.editor)
    work()
    assert keys_for(cast.editor, status="open") == ["a"]


def failing(patched, target, name, error):
    def fail(*arguments, **options):
        raise error

    patched.setattr(target, name, fail)


@pytest.mark.parametrize(
    ("target", "name", "error"),
    [
        (submitting, "store", OperationalError("database is locked")),
        (FileSystemStorage, "_open", OSError(errno.EIO, "S3: no connection")),
        (FileSystemStorage, "_open", PermissionError(errno.EACCES, "Permission denied")),
        # The readers call this a damaged archive.
        (tempfile.SpooledTemporaryFile, "write", OSError(errno.ENOSPC, "No space left")),
    ],
)
def test_a_passing_fault_refuses_no_upload(cast, work, clock, monkeypatch, target, name, error):
    packed = SimpleUploadedFile("venue.gz", gzip.compress(file_of(reviewed("a")).read()))
    with monkeypatch.context() as patched:
        failing(patched, target, name, error)
        assert upload(cast.editor, work, packed).state == "unread"
    assert progress.measure(cast.editor).stage == "Waiting to try again"

    clock.advance(seconds=61)
    working.requeue_quiet_jobs()
    work()

    assert keys_for(cast.editor, status="open") == ["a"]


def test_storage_that_stays_down_is_named_and_holds_up_no_other_paper(
    cast, work, clock, monkeypatch
):
    failing(monkeypatch, FileSystemStorage, "_open", OSError(errno.EIO, "Input/output error"))
    submitting.submit_papers(cast.admin, [reviewed("pasted")])
    made = upload(cast.editor, work, file_of(reviewed("a")))
    assert keys_for(cast.admin, status="open") == ["pasted"]

    for _ in range(working.MAX_ATTEMPTS):
        clock.advance(seconds=61)
        working.requeue_quiet_jobs()
        work()
    assert progress.measure(cast.editor).problem.startswith("The server's storage or disk failed.")
    assert visibility.find_upload(cast.editor, made.pk).state == "unread"

    clock.advance(days=8)
    submitting.retry(cast.editor)
    work()
    assert visibility.find_upload(cast.editor, made.pk).state == "refused"


def test_lost_files_and_a_damaged_archive_are_each_called_what_they_are(cast, work, settings):
    lost = uploading.receive(cast.editor, [file_of(reviewed("a"))], venue="Tides")
    stored_files(settings)[0].unlink()

    damaged = upload(cast.editor, work, SimpleUploadedFile("a.gz", b"\x1f\x8b" + b"?" * 30))

    assert "the archive is damaged" in damaged.preview["problem"]
    assert "Upload them again" in visibility.find_upload(cast.editor, lost.pk).preview["problem"]


def test_files_that_cannot_be_deleted_yet_stop_no_report(cast, work, settings, monkeypatch):
    with monkeypatch.context() as patched:
        failing(patched, FileSystemStorage, "delete", OSError(errno.EIO, "Input/output error"))
        upload(cast.editor, work, file_of(reviewed("a")))
    assert keys_for(cast.editor, status="open") == ["a"]

    uploading.sweep()
    assert stored_files(settings) == []


def test_storage_that_is_down_keeps_no_patrol_from_waking_the_workers(
    cast, work, clock, monkeypatch
):
    upload(cast.editor, work, SimpleUploadedFile("a.gz", b"\x1f\x8b" + b"?" * 30))
    clock.advance(days=8)
    jobs.request(cast.editor.study, "refit")
    failing(monkeypatch, FileSystemStorage, "delete", OSError(errno.EIO, "Input/output error"))
    monkeypatch.setattr(jobs, "wake", (woken := []).append)

    patrol.patrol("worker", ["fast"])

    assert (woken, ReportUpload.objects.get().has_files) == (["fast"], True)
