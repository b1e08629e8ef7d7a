"""Papers and pairs as lines of text, one record at a time."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from corpus.records import Pair, Paper, Review
from corpus.spreadsheet import echoed_cell, safe_cell

PAIR_COLUMNS = (
    "paper_id",
    "pair_id",
    "hypothesis",
    "premise",
    "aspect",
    "s1",
    "s2",
    "line_pair",
    "label",
    "severity",
)
_PAIR_FIELDS = frozenset((*PAIR_COLUMNS, "annotator"))
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def write_papers(papers: Iterable[Paper]) -> Iterator[str]:
    """Yield papers JSONL, each line with its line end."""
    for paper in papers:
        described = {name: getattr(paper, name) for name in ("title", "abstract", "url", "venue")}
        fields = {
            "id": paper.id,
            **{name: value for name, value in described.items() if value},
            "reviews": [_review_fields(review) for review in paper.reviews],
        }
        yield _json_line(_with_extra(fields, paper.extra))


def write_pairs(
    pairs: Iterable[Pair],
    *,
    format: Literal["csv", "jsonl"],
    columns: Sequence[str] = PAIR_COLUMNS,
    echo: bool = False,
) -> Iterator[str]:
    """Yield a pairs file, each row with its line end. Unknown columns come from `extra`.

    `echo` is for printing a person's own rows back: see `corpus.spreadsheet.echoed_cell`.
    """
    rows = (pair_row(pair, columns) for pair in pairs)
    if format == "jsonl":
        return write_jsonl(rows, columns=columns)
    if format == "csv":
        return write_csv(rows, columns=columns, echo=echo)
    raise ValueError(f"pairs are written as csv or jsonl, not {format}")


def pair_row(pair: Pair, columns: Sequence[str]) -> list[str | int | None]:
    """A pair's values in the given columns. Only `pair_id` is not text."""
    return [
        getattr(pair, column) if column in _PAIR_FIELDS else pair.extra.get(column, "")
        for column in columns
    ]


def write_csv(
    rows: Iterable[Sequence[object]], *, columns: Sequence[str], echo: bool = False
) -> Iterator[str]:
    """Yield any table as CSV that holds no live formula. None is an empty cell."""
    guard = echoed_cell if echo else safe_cell
    for row in itertools.chain([columns], rows):
        cells = ["" if value is None else str(value) for value in row]
        # Most cells start with a letter or a digit, and testing for that is quickest.
        yield _csv_line([cell if cell[:1].isalnum() else guard(cell) for cell in cells])


def write_jsonl(rows: Iterable[Sequence[object]], *, columns: Sequence[str]) -> Iterator[str]:
    """Yield any table as JSON Lines, with its text exactly as it is."""
    return (_json_line(dict(zip(columns, row, strict=True))) for row in rows)


def _csv_line(cells: Iterable[str]) -> str:
    # Before Python 3.13, csv.writer leaves a lone carriage return unquoted if rows end in "\n".
    quoted = [
        '"' + cell.replace('"', '""') + '"'
        if "," in cell or '"' in cell or "\n" in cell or "\r" in cell
        else cell
        for cell in cells
    ]
    return ",".join(quoted) + "\n"


def _review_fields(review: Review) -> dict[str, Any]:
    fields: dict[str, Any] = {"id": review.id} if review.id else {}
    fields["text"] = review.text
    if review.score is not None:
        fields["score"] = review.score
    if review.sentences is not None:
        fields["sentences"] = review.sentences
    if review.tags is not None:
        fields["labels"] = [(tag.start, tag.end, tag.name) for tag in review.tags]
    return _with_extra(fields, review.extra)


def _with_extra(fields: dict[str, Any], extra: dict[str, Any]) -> dict[str, Any]:
    return fields | {name: value for name, value in extra.items() if name not in fields}


def _json_line(fields: dict[str, Any]) -> str:
    line = _ENCODER.encode(fields)
    # JSON allows these raw, but `str.splitlines` and JavaScript take them for line ends.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"
