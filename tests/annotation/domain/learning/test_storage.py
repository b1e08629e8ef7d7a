import errno
from datetime import timedelta

import pytest
from django.core.files import File
from django.db import OperationalError
from django.utils import timezone

from annotation.domain.learning import storage
from modeling.errors import ModelError

FILES = {"card.json": b"{}", "encoder/model.safetensors": b"invented weights"}


@pytest.fixture
def store(study, tmp_path):
    """Store an invented model, acting just before and just after its row is saved."""
    for name, content in FILES.items():
        (tmp_path / "saved" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "saved" / name).write_bytes(content)

    def store(before=None, after=None):
        with storage.stored(tmp_path / "saved") as weights:
            if before:
                raise before
            weights.model = study.trained_models.create(kind="full", trained_on=0)
            weights.save()
            if after:
                raise after
        return weights.model

    return store


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_a_row_that_was_saved_as_the_connection_broke_keeps_its_files(study, store):
    with pytest.raises(OperationalError):
        store(after=OperationalError())

    assert files_in(storage.folder_of(study.trained_models.get())) == FILES


def test_a_full_disk_leaves_no_part_of_a_model(study, store, settings, monkeypatch):
    def half(file):
        yield b"{"
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(File, "chunks", half)
    with pytest.raises(ModelError, match="could not be stored: No space left on device"):
        store()

    assert (files_in(settings.MEDIA_ROOT), study.trained_models.count()) == ({}, 0)


def test_what_a_killed_worker_left_goes_once_it_is_old(store, settings, monkeypatch):
    first = store()
    with pytest.raises(SystemExit):
        store(before=SystemExit())
    draft = settings.DATA_FOLDER / "models" / ".draft"
    draft.mkdir(parents=True)

    storage.folder_of(store())
    while_new = (len(files_in(settings.MEDIA_ROOT)), draft.exists())
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    store()

    assert files_in(storage.folder_of(first)) == FILES
    assert while_new == (3 * len(FILES), True)
    assert (len(files_in(settings.MEDIA_ROOT)), draft.exists()) == (3 * len(FILES), False)
