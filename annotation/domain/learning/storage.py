"""Trained models' files: kept in Django's default storage, and loaded from a local copy.

A model's row is written after its files, and a local copy appears by one rename, so nobody is
ever given half a model.
"""

import logging
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction
from django.utils import timezone

from annotation.domain import access, stored_files
from annotation.models import Study, TrainedModel
from annotation.models.learning import Weights
from modeling.errors import ModelError, ModelUnavailableError

logger = logging.getLogger(__name__)

# How many of a kind's latest models keep their weights.
KEPT = {TrainedModel.Kind.FAST: 10, TrainedModel.Kind.FULL: 3, TrainedModel.Kind.TAGGER: 3}
_ABANDONED_AFTER = timedelta(hours=12)


@contextmanager
def stored(folder: Path) -> Iterator[Weights]:
    """Copy a saved model to the storage. The block saves its row; if that fails, the copy goes."""
    _drop_abandoned_uploads()
    weights = Weights(folder=secrets.token_hex(16))
    try:
        _upload(folder, weights)
        yield weights
    except Exception:
        # A connection that broke during the commit may have saved the row all the same.
        if not Weights.objects.filter(folder=weights.folder).exists():
            _delete_files(weights)
        raise


def folder_of(model: TrainedModel | None) -> Path | None:
    """The model's local copy, fetched if this machine has none. None stands for the starter."""
    if model is None:
        return None
    folder = _local(model.weights)
    try:
        if not folder.is_dir():
            _drop_stale_copies(folder.parent)
            _download(model.weights, folder)
    except OSError as error:
        # Another worker may have made the copy meanwhile.
        if not folder.is_dir():
            raise ModelUnavailableError(
                f"The files of {str(model).lower()} could not be fetched from the storage "
                f"({error.strerror or error}). Roll back, or train it again."
            ) from error
    return folder


def prune(study: Study, kind: TrainedModel.Kind) -> None:
    """Keep the weights of the latest few models, the one in use and the one to roll back to."""
    with transaction.atomic():
        access.lock_study(study)
        held = study.trained_models.filter(kind=kind, weights__isnull=False).order_by("-id")
        models = list(held.values_list("pk", "in_use", "has_served"))
        kept = [pk for pk, _, _ in models[: KEPT[kind]]]
        for current in [pk for pk, in_use, _ in models if in_use]:
            kept += [current, *[pk for pk, _, served in models if served and pk < current][:1]]
        old = Weights.objects.filter(pk__in={pk for pk, _, _ in models} - set(kept))
        with_files = list(old.exclude(folder=""))
        old.delete()
    for weights in with_files:
        _delete_files(weights)


def _local(weights: Weights) -> Path:
    return Path(settings.DATA_FOLDER) / "models" / weights.folder


def _upload(folder: Path, weights: Weights) -> None:
    try:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            within = path.relative_to(folder).as_posix()
            # Named first, so that half a file is deleted with the rest.
            name = weights.files[within] = f"models/{weights.folder}/{within}"
            with path.open("rb") as file:
                name = weights.files[within] = default_storage.save(name, File(file))
            if isinstance(default_storage, FileSystemStorage):
                _sync(Path(default_storage.path(name)))
    except OSError as error:
        raise ModelError(f"The model could not be stored: {error.strerror or error}.") from error


def _download(weights: Weights, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        draft = Path(scratch) / "model"
        for within, name in weights.files.items():
            (draft / within).parent.mkdir(parents=True, exist_ok=True)
            with default_storage.open(name) as source, (draft / within).open("wb") as copy:
                shutil.copyfileobj(source, copy)
            _sync(draft / within)
        draft.rename(folder)


def _sync(path: Path) -> None:
    """Or a power cut could leave an empty file behind a row, or a rename, that did survive."""
    with path.open("rb") as file:
        os.fsync(file.fileno())


def _drop_abandoned_uploads() -> None:
    """The files of workers that were killed before they wrote the model's row."""
    kept, old = _folders_kept(), timezone.now() - _ABANDONED_AFTER
    try:
        for folder in set(default_storage.listdir("models")[0]) - kept:
            for name in list(stored_files.under(f"models/{folder}/")):
                if default_storage.get_modified_time(name) < old:
                    default_storage.delete(name)
    except FileNotFoundError:
        pass
    except OSError as error:
        logger.warning("Could not clear abandoned models from the storage: %s", error)


def _folders_kept() -> set[str]:
    return set(Weights.objects.exclude(folder="").values_list("folder", flat=True))


def _drop_stale_copies(root: Path) -> None:
    """Those of models that another machine has pruned, and the drafts of killed workers."""
    copies = list(root.glob("*"))
    kept, old = _folders_kept(), (timezone.now() - _ABANDONED_AFTER).timestamp()
    for copy in copies:
        with suppress(FileNotFoundError):
            stale = copy.stat().st_mtime < old if copy.name[0] == "." else copy.name not in kept
            if stale:
                shutil.rmtree(copy, ignore_errors=True)


def _delete_files(weights: Weights) -> None:
    shutil.rmtree(_local(weights), ignore_errors=True)
    for name in weights.files.values():
        try:
            default_storage.delete(name)
        except OSError as error:
            logger.warning("Could not delete %s from the storage: %s", name, error)
