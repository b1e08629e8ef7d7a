"""Records from files of any known format, recognised by their content."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from corpus import values
from corpus.errors import InputError, Origin
from corpus.files.jsonstream import json_records
from corpus.files.sources import sources
from corpus.options import ReadOptions
from corpus.readers.papers import paper_from
from corpus.records import Pair, Paper
from corpus.spreadsheet import original_text
from corpus.writing import PAIR_COLUMNS

__all__ = ["ReadOptions", "read", "read_pairs", "read_papers"]


def read(
    paths: Iterable[str | Path], *, options: ReadOptions | None = None
) -> Iterator[Paper | Pair]:
    """Stream the records in some files, or raise `InputError`."""
    options = options or ReadOptions()
    for source in sources(paths, options):
        with io.TextIOWrapper(source.open(), encoding="utf-8-sig", newline="") as stream:
            is_json = stream.read(100).lstrip().startswith(("{", "["))
            stream.seek(0)
            if is_json:
                limit = options.limits.record_characters
                for record, origin in json_records(stream, name=source.name, limit=limit):
                    if "hypothesis" in record:
                        row = {name: values.text(value) for name, value in record.items()}
                        yield values.located(origin, _pair, row, origin)
                    else:
                        yield values.located(origin, paper_from, record, origin)
                continue
            rows = csv.DictReader(stream, restval="")
            for row in rows:
                origin = Origin(source.name, rows.line_num)
                cells = {name: original_text(values.text(cell)) for name, cell in row.items()}
                yield values.located(origin, _pair, cells, origin)


def _pair(row: dict[str, str], origin: Origin) -> Pair:
    return Pair(
        paper_id=values.identifier(row.get("paper_id"), "paper_id"),
        pair_id=values.pair_id(row.get("pair_id", "")),
        hypothesis=row["hypothesis"],
        premise=row["premise"],
        aspect=values.aspect(row.get("aspect", "")),
        s1=values.sentiment(row.get("s1", ""), "s1"),
        s2=values.sentiment(row.get("s2", ""), "s2"),
        line_pair=values.line_pair(row.get("line_pair", "")),
        label=values.label(row.get("label", "")),
        severity=values.severity(row.get("severity", "")),
        annotator=row.get("annotator", "").strip(),
        extra={k: v for k, v in row.items() if k not in (*PAIR_COLUMNS, "annotator")},
        origin=origin,
    )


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
