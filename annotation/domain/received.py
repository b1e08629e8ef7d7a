"""Files that someone sent, kept out of sight under random names until a worker has read them."""

import functools
import re
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, cast

from django.core.files import File
from django.core.files.storage import default_storage

from annotation.domain.errors import RuleError
from corpus.reading import OpenFile
from corpus.values import clean

# {"name", "size", "stored"}. The name is the person's, and is only ever shown.
Entry = dict[str, Any]

MAX_BYTES = 1024**3
# Django refuses a form with more.
MAX_FILES = 100


def entries_for(files: Sequence["File[Any]"], *, too_large: str) -> list[Entry]:
    """Record these before `save`, so that the files of a process that was killed can be found."""
    if not files:
        raise RuleError("Choose one or more files.")
    if len(files) > MAX_FILES or sum(file.size for file in files) > MAX_BYTES:
        raise RuleError(too_large)
    return [
        {"name": _shown_name(file), "size": file.size, "stored": f"uploads/{uuid.uuid4().hex}"}
        for file in files
    ]


def save(entries: Sequence[Entry], files: Sequence["File[Any]"]) -> None:
    """Store all of the files or none."""
    try:
        for entry, file in zip(entries, files, strict=True):
            default_storage.save(entry["stored"], file)
    except OSError as error:
        delete(entries)
        raise RuleError(f"The files could not be stored: {error.strerror}.") from error


def for_reading(entries: Sequence[Entry]) -> list[OpenFile]:
    return [OpenFile(each["name"], functools.partial(_opened, each["stored"])) for each in entries]


def delete(entries: Sequence[Entry]) -> None:
    for entry in entries:
        default_storage.delete(entry["stored"])


@contextmanager
def _opened(stored: str) -> Iterator[IO[bytes]]:
    with default_storage.open(stored) as file:
        yield cast(IO[bytes], file.file)


def _shown_name(file: "File[Any]") -> str:
    return re.sub(r"[\x00-\x1f\x7f]", "?", clean(file.name or "unnamed"))[-200:]
