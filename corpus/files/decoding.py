"""A file's text, in whichever encoding it was saved."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from corpus.errors import InputError, Origin
from corpus.files.sources import Source
from corpus.files.unknown import UnknownFormatError
from corpus.options import MIB, ReadOptions

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_KINDS = (
    (b"%PDF", "this is a PDF; export the reviews as text or CSV"),
    (b"\xd0\xcf\x11\xe0", "this is an old or password-protected Office file; save it as xlsx"),
    (b"{\\rtf", "this is rich text; save it as plain text"),
    (b"version https://git-lfs", "this is a Git LFS pointer; fetch the file with git lfs pull"),
    (b"7z\xbc\xaf", "this is a 7z archive; unpack it, or use zip"),
    (b"Rar!", "this is a RAR archive; unpack it, or use zip"),
    (b"\xfd7zXZ", "this is an xz archive; unpack it, or use gzip"),
)
_CONTROLS = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_COMMON_UTF8 = re.compile(rb"\xe2\x80[\x90-\xa9]|\xc3[\xa0-\xbc]")
_FOREIGN_RUN = re.compile(r"[a-zA-Z]?[^\x00-\x7f]+[a-zA-Z]?")
# What other encodings look like as Windows-1252: a row of accents, or an odd sign inside a word.
_IMPLAUSIBLE = re.compile(
    r"[\xa1-\xff]{4}|\ufffd|[a-z][\xc0-\xd6\xd8-\xde\u0152\u0160\u0178\u017d]"
    r"|[a-z][\xa1-\xac\xaf\xb3\xb8-\xbf\u0192\u02c6\u02dc\u2020\u2021\u2030\u201a\u201e][a-z]"
    r"|[\u0192\u02c6\u02dc\u2021\u2030][^\x00-\x7f]"
)


def encoding_of(source: Source, options: ReadOptions) -> str:
    """The encoding in which the whole file decodes."""
    head = source.head(4096)
    marked = next((name for mark, name in _MARKS if head.startswith(mark)), None)
    known = marked or _unmarked_utf16(head)
    if known is None:
        _refuse_other_kinds(head, source)
    stated = known or options.encoding
    line = _first_bad_line(source, stated or "utf-8")
    if line is None:
        return stated or "utf-8"
    if stated:
        cause = f"this line is not valid {stated.removesuffix('-sig').upper()}"
        raise InputError(cause, Origin(source.name, line))
    _refuse_unless_western(source, line)
    options.warn(f"{source.name}: read as Windows-1252, since line {line} is not UTF-8")
    return "cp1252"


@contextmanager
def text_of(source: Source, encoding: str, *, newline: str | None = None) -> Iterator[IO[str]]:
    """The file from its start. Every line end reads as a line feed, unless `newline` is empty."""
    source.stream.seek(0)
    text = io.TextIOWrapper(source.stream, encoding=encoding, newline=newline)
    try:
        yield text
    finally:
        if not source.stream.closed:
            text.detach()


def bounded_lines(text: IO[str], *, name: str, limit: int) -> Iterator[str]:
    """The lines of a text, none so long as to fill the memory."""
    for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
        if len(line) > limit:
            cause = f"this line is longer than the limit of {limit:,} characters"
            raise InputError(cause, Origin(name, number))
        yield line


def _unmarked_utf16(head: bytes) -> str | None:
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 > 10 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _refuse_other_kinds(head: bytes, source: Source) -> None:
    for start, cause in _OTHER_KINDS:
        if head.startswith(start):
            raise UnknownFormatError(cause, Origin(source.name))
    if len(_CONTROLS.findall(head)) > max(2, len(head) / 50) or head.count(0) > len(head) / 4:
        raise UnknownFormatError("this is not text, xlsx or Parquet", Origin(source.name))


def _first_bad_line(source: Source, encoding: str) -> int | None:
    decoder = codecs.getincrementaldecoder(encoding)()
    source.stream.seek(0)
    line = 1
    try:
        while chunk := source.stream.read(MIB):
            line += decoder.decode(chunk).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return line + error.object.count(b"\n", 0, error.start)
    except UnicodeError:
        return line
    return None


def _refuse_unless_western(source: Source, line: int) -> None:
    runs = implausible = 0
    sample = b""
    origin = Origin(source.name, line)
    source.stream.seek(0)
    while chunk := source.stream.read(MIB):
        if chunk.isascii():
            continue
        if _COMMON_UTF8.search(chunk):
            cause = "this line is not UTF-8, though other text in the file is"
            raise InputError(f"{cause}; save the whole file as UTF-8", origin)
        found = _FOREIGN_RUN.findall(chunk.decode("cp1252", errors="replace"))
        runs += len(found)
        implausible += sum(1 for run in found if _IMPLAUSIBLE.search(run))
        sample = sample or chunk
    if implausible > runs / 5 or _first_bad_line(source, "cp1252"):
        raise InputError(
            "the text is neither UTF-8 nor Windows-1252; save it as UTF-8, or name its encoding"
            + _guess(sample),
            origin,
        )


def _guess(sample: bytes) -> str:
    from charset_normalizer import from_bytes  # Slow to import, and seldom needed.

    best = from_bytes(sample, cp_exclusion=["cp1252", "latin_1"]).best()
    return f" (perhaps {best.encoding})" if best else ""
