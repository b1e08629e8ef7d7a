"""Writing a command's result to a file or to standard output."""

import sys
from collections.abc import Iterable
from pathlib import Path
from uuid import uuid4

from django.core.management.base import CommandError, OutputWrapper


def write_output(chunks: Iterable[str | bytes], path: Path | None, stdout: OutputWrapper) -> None:
    if path is None or str(path) == "-":
        _print(chunks, stdout)
        return
    try:
        _write_whole(path, chunks)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}") from error


def _print(chunks: Iterable[str | bytes], stdout: OutputWrapper) -> None:
    for chunk in chunks:
        if isinstance(chunk, str):
            stdout.write(chunk, ending="")
        elif stdout.isatty():
            raise CommandError("This format is not text. Name a file with --output.")
        else:
            sys.stdout.buffer.write(chunk)


def _write_whole(path: Path, chunks: Iterable[str | bytes]) -> None:
    """Leave an earlier file as it was unless the new one is complete."""
    # A pipe or a device is written to, not replaced.
    special = path.exists() and not path.is_file()
    draft = path if special else path.resolve().with_name(f".{uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            file.writelines(chunk.encode() if isinstance(chunk, str) else chunk for chunk in chunks)
        if not special:
            draft.replace(path.resolve())
    finally:
        if not special:
            draft.unlink(missing_ok=True)
