"""Each JSON record and each table, sent to the reader of its format."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from corpus import values
from corpus.columns import UnfamiliarColumnsError, mapped, pair_columns, review_columns
from corpus.errors import InputError, Origin
from corpus.files.tables import Table
from corpus.files.unknown import UnknownFormatError
from corpus.readers import asap, label_studio, openreview, pairs
from corpus.readers.context import Context
from corpus.readers.gathered import Gathered
from corpus.readers.papers import paper_from
from corpus.readers.peerread import PeerRead
from corpus.readers.review_rows import ReviewRows
from corpus.records import Pair, Paper

_RowReader = Callable[[dict[str, str], Origin], Pair | None]


class Dispatch:
    """Papers that are put together from several records wait here until `finish`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.gathered = Gathered(context)
        self._asap = asap.Asap(context)
        self._openreview = openreview.OpenReview(context)
        self._peerread = PeerRead(context)
        self._reader_for_keys = functools.lru_cache(maxsize=64)(self._row_reader)

    def records(self, records: Iterable[tuple[Any, Origin]]) -> Iterator[Paper | Pair]:
        is_first = True
        for record, origin in records:
            if _is_empty_row(record):
                continue
            try:
                yield from values.located(origin, self._record, record, origin)
            except UnknownFormatError as error:
                # Only a file with no known record at all may be skipped.
                raise (error if is_first else InputError(error.cause, origin)) from None
            is_first = False

    def table(self, table: Table) -> Iterator[Pair]:
        names = values.located(table.origin, _column_names, table.header)
        named = tuple(name for name in names if name)
        reader = values.located(table.origin, self._row_reader, named, table.origin)
        is_empty = True
        for cells, origin in table.rows:
            is_empty = False
            if pair := values.located(
                origin, reader, dict(zip(names, cells, strict=False)), origin
            ):
                yield pair
        if is_empty:
            self._context.warn_once(f"{table.origin.file}: there are no rows below the header")

    def finish(self) -> Iterator[Paper]:
        for reader in (self._asap, self._openreview, self.gathered):
            yield from reader.papers()

    def close(self) -> None:
        for reader in (self._asap, self._openreview, self.gathered):
            reader.spool.close()

    def _record(self, record: Any, origin: Origin) -> Sequence[Paper | Pair]:
        if not isinstance(record, dict):
            raise _unknown(origin, "a record must be a JSON object")
        if "hypothesis" in record and "premise" in record:
            return self._rows([record], origin)
        fields = values.by_key(record)
        reviews = {values.key(key) for one in values.objects(fields.get("reviews")) for key in one}
        recognise = functools.partial(self._context.recognise, origin.file)
        if "text" in reviews:
            recognise("Lockhorn papers")
            return [paper_from(record, origin, self._context)]
        if part := asap.part_of(fields, origin):
            recognise("ASAP-Review")
            self._asap.add(part, fields, origin)
            return []
        if "comments" in reviews:
            recognise("PeerRead")
            return [self._peerread.paper(record, origin)]
        if label_studio.is_task(fields):
            return self._rows(label_studio.rows_of_task(fields, self._context), origin)
        if notes := list(openreview.notes_in(record)):
            recognise("OpenReview")
            for note, forum in notes:
                self._openreview.add(note, forum, origin)
            return []
        return self._flat_record(record, fields, origin)

    def _flat_record(
        self, record: dict[str, Any], fields: dict[str, Any], origin: Origin
    ) -> Sequence[Paper | Pair]:
        """A row of a table saved as JSON, or a paper whose reviews are missing or malformed."""
        if "reviews" not in fields:
            try:
                return self._rows([record], origin)
            except UnfamiliarColumnsError as error:
                if error.kind == "pairs" or "text" in error.matched:
                    raise
                if "id" not in fields:
                    raise _unknown(origin, 'a paper needs "id" and "reviews"') from None
            self._context.warn_once(f'{origin.file}: some papers have no "reviews"')
        self._context.recognise(origin.file, "Lockhorn papers")
        return [paper_from(record, origin, self._context)]

    def _rows(self, records: Iterable[dict[str, Any]], origin: Origin) -> list[Pair]:
        found = []
        for record in records:
            row = {values.clean(name): values.text(value) for name, value in record.items()}
            try:
                reader = self._reader_for_keys(tuple(row), Origin(origin.file))
            except InputError as error:
                # The reader is kept for the whole file, so it was made without this line.
                error.origin, error.args = origin, (f"{origin}: {error.cause}",)
                raise
            if pair := reader(row, origin):
                found.append(pair)
        return found

    def _row_reader(self, names: tuple[str, ...], origin: Origin) -> _RowReader:
        context, mapping = self._context, self._context.options.columns
        context.columns_seen.update(values.key(name) for name in names)
        columns = pair_columns(names, mapping)
        if label_studio.has_vote_rows(names):
            context.recognise(origin.file, "Label Studio", "pairs", columns)
            return lambda row, at: label_studio.pair_from_vote(row, columns, at, context)
        signs = {"hypothesis", "premise", "aspect", "s1", "s2", "line_pair"} & set(columns.matched)
        if len(signs) >= 2 and not mapped(mapping, "text"):
            columns.require(pairs.NEEDED, kind="pairs", origin=origin)
        if signs >= {"hypothesis", "premise"}:
            columns.require(pairs.NEEDED, kind="pairs", origin=origin)
            context.recognise(origin.file, "Table of pairs", "pairs", columns)
            return lambda row, at: pairs.pair_from(*pairs.fields_of(row, columns), at, context)
        columns = review_columns(names, mapping)
        rows = ReviewRows(columns, origin, context)
        context.recognise(origin.file, "Table of reviews", "reviews", columns)
        return lambda row, at: self.gathered.add(rows.piece(row, at))


def _is_empty_row(record: Any) -> bool:
    """What an empty row of a sheet becomes when the sheet is saved as JSON or Parquet."""
    return (
        isinstance(record, dict)
        and len(record) > 1
        and not any(values.text(value).strip() for value in record.values())
    )


def _column_names(header: list[str]) -> list[str]:
    names: list[str] = []
    for name in (cell.strip() for cell in header):
        if name and name in names:
            raise InputError(f"two columns are called {values.shown(name)}; rename one")
        names.append(name)
    return names


def _unknown(origin: Origin, hint: str) -> UnknownFormatError:
    return UnknownFormatError(f"this JSON is in no format that Lockhorn knows; {hint}", origin)
