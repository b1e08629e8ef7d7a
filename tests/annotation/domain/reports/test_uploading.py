import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.domain import uploads
from annotation.domain.errors import NotFoundError
from annotation.domain.reports import analysis, progress, submitting, uploading, visibility
from annotation.models.reports import ReportUpload
from modeling.errors import ModelError
from tests.reports import NOVEL, OLD, by_last_words, file_of, keys_for, reviewed


def upload(member, work, *files):
    made = uploading.receive(member, files, venue="Tides")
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
    ReportUpload.objects.update(created_at=clock.now)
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
