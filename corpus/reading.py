"""Records from files of any known format, recognised by their content."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import cast

from corpus.columns import UnfamiliarColumnsError, familiarity, mapped
from corpus.errors import InputError, Origin
from corpus.files.budget import Budget
from corpus.files.columnar import parquet_records
from corpus.files.decoding import bounded_lines, encoding_of, text_of
from corpus.files.delimited import delimited_table
from corpus.files.jsonstream import json_records
from corpus.files.sources import OpenFile, Source, open_sources, sources
from corpus.files.unknown import UnknownFormatError
from corpus.files.workbooks import workbook_tables
from corpus.options import Limits, ReadOptions, Recognised
from corpus.readers.context import Context
from corpus.readers.dispatch import Dispatch
from corpus.readers.hotcrp import hotcrp_pieces, is_hotcrp
from corpus.records import Pair, Paper
from corpus.values import key

__all__ = [
    "Limits",
    "OpenFile",
    "ReadOptions",
    "Recognised",
    "UnfamiliarColumnsError",
    "read",
    "read_pairs",
    "read_papers",
]

_Records = Iterator[Paper | Pair]
# Beside the data in a folder, these may quote a header without being a table.
_DOCUMENTS = (".md", ".rst", ".tex", ".html", ".py", ".r", ".sh", ".yaml", ".yml")
_HEAD = 1 << 16
_JSON = re.compile(r"(?:[\s\ufeff]|(?://|```).*\n)*+(?:\[\s*+)*+(?:\{|(?<=[\[\s])(?:\]|\Z))")


def read(paths: Iterable[str | Path | OpenFile], *, options: ReadOptions | None = None) -> _Records:
    """Stream the records in some files, folders and archives, or raise `InputError`.

    An error can come after any number of records, so publish nothing until the last. Papers that
    are joined from several rows or files come after all other records.
    """
    context = Context(options or ReadOptions())
    with closing(Dispatch(context)) as dispatch:
        files = _Files(context, dispatch)
        for is_open, group in itertools.groupby(paths, lambda path: isinstance(path, OpenFile)):
            if is_open:
                yield from files.among(cast(list[OpenFile], list(group)))
            else:
                for path in group:
                    yield from files.under(Path(cast(str, path)))
        _refuse_unused_mapping(context)
        for record in dispatch.finish():
            context.check_review_count(record, len(record.reviews))
            yield record


def read_papers(
    paths: Iterable[str | Path], *, options: ReadOptions | None = None
) -> Iterator[Paper]:
    """Like `read`, but refuse pairs."""
    for record in read(paths, options=options):
        if isinstance(record, Pair):
            raise InputError("this holds pairs, but papers with reviews are needed", record.origin)
        yield record


def read_pairs(
    paths: Iterable[str | Path], *, options: ReadOptions | None = None
) -> Iterator[Pair]:
    """Like `read`, but refuse papers."""
    for record in read(paths, options=options):
        if isinstance(record, Paper):
            raise InputError("this holds papers with reviews, but pairs are needed", record.origin)
        yield record


class _Files:
    """Tells the kinds of file apart, and decides which may be skipped."""

    def __init__(self, context: Context, dispatch: Dispatch) -> None:
        self._context = context
        self._options = context.options
        self._dispatch = dispatch
        self._budget = Budget(context.options.limits)

    def under(self, path: Path) -> _Records:
        found = sources(path, self._budget, self._options.warn)
        parts = ((self._records(source), source.named) for source in found)
        yield from self._some_of(parts, Origin(str(path)))

    def among(self, files: Sequence[OpenFile]) -> _Records:
        found = open_sources(files, self._budget)
        parts = ((self._records(source), source.named) for source in found)
        yield from self._some_of(parts, Origin(files[0].name if len(files) == 1 else "The upload"))

    def _some_of(self, parts: Iterable[tuple[_Records, bool]], whole: Origin) -> _Records:
        """Read the files of a folder or the sheets of a workbook, of which one must be known."""
        any_known = False
        skipped: list[InputError] = []
        for records, is_required in parts:
            try:
                yield from records
                any_known = True
            except (UnknownFormatError, UnfamiliarColumnsError) as error:
                if is_required or _is_near_miss(error):
                    raise
                skipped.append(error.with_traceback(None))
        if not any_known:
            # A table is the likeliest to be what was meant, and it can be mapped.
            tables = [error for error in skipped if isinstance(error, UnfamiliarColumnsError)]
            if tables or len(skipped) == 1:
                raise (tables or skipped)[0]
            raise UnknownFormatError("it holds no reviews or pairs that Lockhorn can read", whole)
        for reason in skipped:
            self._options.warn(f"skipped {reason}")

    def _records(self, source: Source) -> _Records:
        magic = source.head(4)
        if magic == b"PK\x03\x04":
            tables = workbook_tables(source, self._familiarity)
            sheets = ((self._dispatch.table(table), False) for table in tables)
            yield from self._some_of(sheets, Origin(source.name))
        elif magic == b"PAR1":
            yield from self._dispatch.records(parquet_records(source, self._budget))
        else:
            yield from self._text_records(source, encoding_of(source, self._options))

    def _text_records(self, source: Source, encoding: str) -> _Records:
        name, limit = source.name, self._options.limits.record_characters
        with text_of(source, encoding) as text:
            head = text.read(_HEAD)
            text.seek(0)
            if len(head) < _HEAD and not head.strip("\ufeff \t\n"):
                raise UnknownFormatError("the file is empty", Origin(name))
            if _JSON.match(head):
                yield from self._dispatch.records(json_records(text, name=name, limit=limit))
                return
            if is_hotcrp(head) and self._familiarity(re.split("[,;\t]", head.split("\n")[0])) < 2:
                self._context.recognise(name, "HotCRP")
                lines = bounded_lines(text, name=name, limit=limit)
                for piece in hotcrp_pieces(lines, name, self._context):
                    self._dispatch.gathered.add(piece)
                return
        if not source.named and name.lower().endswith(_DOCUMENTS):
            raise UnknownFormatError("this is a document or a program", Origin(name))
        with text_of(source, encoding, newline="") as text:
            table = delimited_table(text, name=name, familiarity=self._familiarity, limit=limit)
            yield from self._dispatch.table(table)

    def _familiarity(self, cells: Sequence[str]) -> int:
        return familiarity(cells, self._options.columns)


def _is_near_miss(error: InputError) -> bool:
    """Whether a table is plainly reviews or pairs, so that skipping it would lose them."""
    return isinstance(error, UnfamiliarColumnsError) and (
        error.kind == "pairs" or "text" in error.matched
    )


def _refuse_unused_mapping(context: Context) -> None:
    mapping = context.options.columns
    for field in mapping:
        for name in mapped(mapping, field):
            if key(name) not in context.columns_seen:
                raise InputError(f"{field} is mapped to {name!r}, but no file has such a column")
