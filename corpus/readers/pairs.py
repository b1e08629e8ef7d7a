"""Rows of pairs: Lockhorn's own, ContraSciView's and Label Studio's."""

import re

from corpus import values
from corpus.columns import PAIR_FIELDS, Columns
from corpus.errors import InputError, Origin
from corpus.readers.context import Context
from corpus.records import Pair

NEEDED = ("paper_id", "hypothesis", "premise", "aspect", "s1", "s2")
# The row numbers that pandas adds each time it saves a table.
_INDEX = re.compile(r"Unnamed: \d+(?:\.\d+)?|__index_level_\d+__")


def fields_of(row: dict[str, str], columns: Columns) -> tuple[dict[str, str], dict[str, str]]:
    """A row's cells by field, and the cells of its other columns."""
    fields = {field: row.get(name, "") for field, name in columns.matched.items()}
    extra = {
        # A column that lost its field to a mapping must not be written over that field.
        f"source_{name}" if name in PAIR_FIELDS else name: row.get(name, "")
        for name in columns.others
        if not _INDEX.fullmatch(name)
    }
    return fields, extra


def pair_from(
    fields: dict[str, str], extra: dict[str, str], origin: Origin, context: Context
) -> Pair:
    if annotator := fields.get("annotator", "").strip():
        annotator = values.identifier(annotator, "annotator")
        context.note_annotator(annotator, origin)
    return Pair(
        paper_id=values.identifier(fields["paper_id"], "paper_id"),
        pair_id=values.pair_id(fields.get("pair_id", "")),
        hypothesis=_comment(fields, "hypothesis"),
        premise=_comment(fields, "premise"),
        aspect=values.aspect(fields["aspect"]),
        s1=values.sentiment(fields["s1"], "s1"),
        s2=values.sentiment(fields["s2"], "s2"),
        line_pair=values.line_pair(fields.get("line_pair", "")),
        label=values.label(fields.get("label", "")),
        severity=values.severity(fields.get("severity", "")),
        annotator=annotator,
        extra=extra,
        origin=origin,
    )


def _comment(fields: dict[str, str], field: str) -> str:
    text = fields[field]
    if not text.strip():
        raise InputError(f"{field} is empty")
    values.refuse_formula_error(text, field)
    return text
