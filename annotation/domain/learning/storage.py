"""Trained models' files: kept in Django's default storage, and loaded from a local copy.

A model's row is written after its files, and a local copy appears by one rename, so nobody is
ever given half a model.
"""

import logging
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from annotation.models import Study, TrainedModel
from annotation.models.learning import Weights
from modeling.errors import ModelError, ModelUnavailableError

logger = logging.getLogger(__name__)

# How many of a kind's latest models keep their weights.
KEPT = {TrainedModel.Kind.FAST: 10, TrainedModel.Kind.FULL: 3, TrainedModel.Kind.TAGGER: 3}


@contextmanager
def stored(folder: Path) -> Iterator[Weights]:
    """Copy a saved model to the storage. The block saves its row; if that fails, the copy goes."""
    weights = Weights(folder=secrets.token_hex(16))
    try:
        _upload(folder, weights)
        yield weights
    except Exception:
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
        Study.objects.select_for_update(no_key=True).get(pk=study.pk)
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
            with path.open("rb") as file:
                name = default_storage.save(f"models/{weights.folder}/{within}", File(file))
            weights.files[within] = name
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
        draft.rename(folder)


def _drop_stale_copies(root: Path) -> None:
    """Those of models that a worker on another machine has pruned."""
    copies = list(root.glob("[!.]*"))
    kept = set(Weights.objects.exclude(folder="").values_list("folder", flat=True))
    for copy in copies:
        if copy.name not in kept:
            shutil.rmtree(copy, ignore_errors=True)


def _delete_files(weights: Weights) -> None:
    shutil.rmtree(_local(weights), ignore_errors=True)
    for name in weights.files.values():
        try:
            default_storage.delete(name)
        except OSError as error:
            logger.warning("Could not delete %s from the storage: %s", name, error)
