"""A study's final labels, as a pairs file."""

from collections.abc import Iterator
from typing import Literal

from annotation.domain import access, audit
from annotation.models import Member, Pair, Role, Study
from corpus import records
from corpus.writing import write_pairs

Format = Literal["csv", "jsonl"]
FORMATS: tuple[Format, ...] = ("csv", "jsonl")

_FIELDS = {
    "paper_id": "paper__key",
    "pair_id": "number",
    "hypothesis": "first__text",
    "premise": "second__text",
    "aspect": "aspect",
    "s1": "first_sentiment",
    "s2": "second_sentiment",
    "line_pair": "line_pair",
    "label": "label",
    "severity": "severity",
}


def export(by: Member | Study, file_format: Format) -> Iterator[str]:
    """Stream the settled pairs in the order that they were ingested, paper by paper."""
    if isinstance(by, Member):
        access.require(by, Role.ADMIN)
    pairs = access.pairs_for(by) if isinstance(by, Member) else by.pairs.all()
    audit.record(by, "exported", f"final labels as {file_format}")
    rows = pairs.filter(state=Pair.State.SETTLED).order_by("paper", "id")
    found = (
        records.Pair(**dict(zip(_FIELDS, row, strict=True)))
        for row in rows.values_list(*_FIELDS.values()).iterator()
    )
    return write_pairs(found, format=file_format)
