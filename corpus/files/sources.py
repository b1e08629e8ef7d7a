"""The files that some paths hold, through folders and archives.

A member of an archive is copied to a temporary file with no name. Its own name is only ever
shown in messages, so no archive can choose where anything is written.
"""

import gzip
import io
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from corpus.errors import InputError, Origin
from corpus.files.budget import Budget
from corpus.options import MIB
from corpus.values import clean

_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
)


@dataclass(frozen=True, slots=True)
class Source:
    """A seekable file, open until the next is asked for. `named` if the person gave its path."""

    name: str
    stream: IO[bytes]
    named: bool

    def head(self, size: int) -> bytes:
        self.stream.seek(0)
        head = self.stream.read(size)
        self.stream.seek(0)
        return head


@dataclass(frozen=True, slots=True)
class OpenFile:
    """A file that has no path, such as an upload. `open` gives it as a seekable stream."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]


def open_sources(files: Sequence[OpenFile], budget: Budget) -> Iterator[Source]:
    """Yield every plain file in these. Several are read like a folder of them."""
    for file in files:
        name = _printable(file.name)
        budget.count_files(1, name)
        with file.open() as stream:
            budget.count_stored(stream.seek(0, io.SEEK_END), name)
            yield from _unpacked(Source(name, stream, named=len(files) == 1), budget, depth=0)


def sources(path: Path, budget: Budget, warn: Callable[[str], None]) -> Iterator[Source]:
    """Yield every plain file in or under a path, in the order of their names."""
    try:
        is_folder = path.is_dir()
        for file in _files_under(path, warn) if is_folder else [path]:
            name = _printable(str(file))
            budget.count_files(1, name)
            with _opened(file, name, budget) as stream:
                yield from _unpacked(Source(name, stream, named=not is_folder), budget, depth=0)
    except OSError as error:
        missing = isinstance(error, FileNotFoundError)
        cause = "there is no such file or folder" if missing else f"{error.strerror}".lower()
        raise InputError(cause, Origin(_printable(str(error.filename or path)))) from None


def _files_under(top: Path, warn: Callable[[str], None]) -> Iterator[Path]:
    waiting = [top]
    while waiting:
        path = waiting.pop()
        if path != top and path.is_symlink() and path.is_dir():
            warn(f"{_printable(str(path))}: skipped, since it is a link to a folder")
        elif path.is_dir():
            children = [child for child in path.iterdir() if not _is_litter(child.name)]
            waiting += sorted(children, key=lambda child: _natural(child.name), reverse=True)
        elif path.is_file():
            yield path
        else:
            warn(f"{_printable(str(path))}: skipped, since it is not a plain file")


@contextmanager
def _opened(path: Path, name: str, budget: Budget) -> Iterator[IO[bytes]]:
    with path.open("rb") as stream:
        if path.is_file():
            budget.count_stored(path.stat().st_size, name)
            yield stream
        else:
            # A pipe can be read only once, and recognising a format takes more than one look.
            with _copy(stream.read, name, budget, budget.count_stored) as copy:
                yield copy


def _unpacked(source: Source, budget: Budget, depth: int) -> Iterator[Source]:
    head = source.head(262)
    if head.startswith(b"\x1f\x8b"):
        members = _gzip_members
    elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        members = _zip_members
    elif head[257:] == b"ustar" and b"\0" in head[:100]:
        members = _tar_members
    else:
        yield source
        return
    if depth >= budget.limits.archive_depth:
        cause = f"archives are nested deeper than the limit of {budget.limits.archive_depth}"
        raise InputError(cause, Origin(source.name))
    try:
        for member in members(source, budget):
            yield from [member] if member is source else _unpacked(member, budget, depth + 1)
    except InputError:
        raise
    except _DAMAGE as error:
        cause = f"the archive is damaged or cut short ({_printable(str(error))[:100]})"
        raise InputError(cause, Origin(source.name)) from None


def _gzip_members(source: Source, budget: Budget) -> Iterator[Source]:
    with (
        gzip.GzipFile(fileobj=source.stream, mode="rb") as packed,
        _copy(packed.read, source.name, budget, budget.count_unpacked) as copy,
    ):
        yield Source(source.name, copy, source.named)


def _zip_members(source: Source, budget: Budget) -> Iterator[Source]:
    with zipfile.ZipFile(source.stream) as archive:
        entries = archive.infolist()
        budget.count_files(len(entries), source.name)
        # zipfile never gives more than an entry declares, so the sum can be trusted.
        budget.count_unpacked(sum(entry.file_size for entry in entries), source.name)
        for entry in entries:
            if entry.flag_bits & 1:
                raise InputError("it has a password; save it without one", Origin(source.name))
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                cause = "it is packed by a method other than deflate; zip it again, or unpack it"
                raise InputError(cause, Origin(source.name))
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            yield source  # An office document, which is one file to its owner.
            return
        for entry in sorted(entries, key=lambda entry: _natural(entry.filename)):
            if not entry.filename.endswith("/") and not _is_litter(entry.filename):
                name = f"{source.name}/{_printable(entry.filename)}"
                with archive.open(entry) as packed, _copy(packed.read, name, budget) as copy:
                    yield Source(name, copy, named=False)


def _tar_members(source: Source, budget: Budget) -> Iterator[Source]:
    with tarfile.open(fileobj=source.stream, mode="r:") as archive:
        for entry in archive:
            budget.count_files(1, source.name)
            wanted = entry.isfile() and not _is_litter(entry.name)
            if wanted and (packed := archive.extractfile(entry)):
                budget.count_unpacked(entry.size if entry.issparse() else 0, source.name)
                name = f"{source.name}/{_printable(entry.name)}"
                with _copy(packed.read, name, budget) as copy:
                    yield Source(name, copy, named=False)


@contextmanager
def _copy(
    read: Callable[[int], bytes],
    name: str,
    budget: Budget,
    count: Callable[[int, str], None] | None = None,
) -> Iterator[IO[bytes]]:
    with tempfile.SpooledTemporaryFile(max_size=8 * MIB) as copy:
        while chunk := read(MIB):
            if count:
                count(len(chunk), name)
            budget.check_file(copy.tell() + len(chunk), name)
            copy.write(chunk)
        yield copy


def _is_litter(name: str) -> bool:
    """Whether this is something that an operating system or an editor leaves about."""
    return any(
        part in ("__MACOSX", "Thumbs.db", "desktop.ini")
        or (part.startswith((".", "~$")) and part not in (".", ".."))
        for part in re.split(r"[/\\]", name)
    )


def _natural(name: str) -> list[str]:
    """A sort key that puts 9.json before 10.json."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"([0-9]+|/)", name)]


def _printable(name: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]", "?", clean(name))
