"""Which of a table's columns holds which field, by its name or by the person's mapping."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from corpus.errors import InputError, Origin
from corpus.values import key

ColumnMapping = Mapping[str, str | Sequence[str]]

_PAPER_ID = (
    "paperid paper_number paper_no submission_id submission_number submission manuscript_id "
    "manuscript_number forum forum_id paper pid"
)
# Each field, and the other names that it goes by, best first.
_PAIR_NAMES = {
    "paper_id": _PAPER_ID,
    "pair_id": "pairid",
    "hypothesis": "comment_a comment_1 comment1 first_comment sentence1 sentence_1 text_a",
    "premise": "comment_b comment_2 comment2 second_comment sentence2 sentence_2 text_b",
    "aspect": "",
    "s1": "sentiment_1 sentiment1 sentiment_a",
    "s2": "sentiment_2 sentiment2 sentiment_b",
    "line_pair": "linepair",
    "label": "",
    "severity": "",
    "annotator": "",
}
_REVIEW_NAMES = {
    "paper_id": f"{_PAPER_ID} manuscript id",
    "text": "review_text reviewtext review_body full_review review report",
    "title": "paper_title submission_title manuscript_title",
    "abstract": "paper_abstract",
    "url": "link paper_url paper_link",
    "venue": "conference journal",
    "review_id": "reviewid review_number review_no",
    "score": "",
}
PAIR_FIELDS = tuple(_PAIR_NAMES)
REVIEW_FIELDS = tuple(_REVIEW_NAMES)
_KNOWN = frozenset(
    name
    for names in (_PAIR_NAMES, _REVIEW_NAMES)
    for field, others in names.items()
    for name in (field, *others.split())
)


class UnfamiliarColumnsError(InputError):
    """A table that can be read once its columns are mapped with `ReadOptions.columns`.

    `kind` is "reviews" or "pairs", whichever the table is more like. `found` lists its columns,
    `needed` the fields that none of them fills, and `fields` all that can be mapped.
    `matched` holds the fields that were recognised.
    """

    def __init__(
        self,
        *,
        kind: str,
        found: Sequence[str],
        needed: Sequence[str],
        matched: Mapping[str, str],
        origin: Origin | None = None,
    ) -> None:
        listed = ", ".join(" ".join(name.split())[:40] for name in found[:30])
        super().__init__(
            f"no column was found for {' or '.join(needed)}; the columns are: {listed}. "
            f"Rename a column or map it, as in --column {needed[0]}=NAME",
            origin,
        )
        self.kind = kind
        self.found = tuple(found)
        self.needed = tuple(needed)
        self.matched = dict(matched)
        self.fields = PAIR_FIELDS if kind == "pairs" else REVIEW_FIELDS


@dataclass(frozen=True, slots=True)
class Columns:
    """The column for each field that has one, and the columns that are left."""

    names: tuple[str, ...]
    matched: dict[str, str]
    others: tuple[str, ...]

    def require(self, fields: Sequence[str], *, kind: str, origin: Origin) -> None:
        if needed := [field for field in fields if field not in self.matched]:
            raise UnfamiliarColumnsError(
                kind=kind, found=self.names, needed=needed, matched=self.matched, origin=origin
            )


def mapped(mapping: ColumnMapping, field: str) -> list[str]:
    """The columns that the person gave for a field. Only `text` may have several."""
    names = mapping.get(field, ())
    return [names] if isinstance(names, str) else list(names)


def familiarity(cells: Sequence[str], mapping: ColumnMapping) -> int:
    """How many of these cells could be a known column's name."""
    keys = {key(cell) for cell in cells}
    given = {key(name) for field in mapping for name in mapped(mapping, field)}
    return len(keys & _KNOWN) + 2 * len(keys & given - {""})


def pair_columns(names: Sequence[str], mapping: ColumnMapping) -> Columns:
    return _match(names, _PAIR_NAMES, mapping)


def review_columns(names: Sequence[str], mapping: ColumnMapping) -> Columns:
    return _match(names, _REVIEW_NAMES, mapping)


def _match(names: Sequence[str], known: Mapping[str, str], mapping: ColumnMapping) -> Columns:
    matched = {}
    for field in known:
        if name := _find(names, mapped(mapping, field)):
            matched[field] = name
    for field, others in known.items():
        # A title may serve as the paper's id, and is its title all the same.
        free = [name for name in names if field == "title" or name not in matched.values()]
        if field not in matched and (name := _find(free, [field, *others.split()])):
            matched[field] = name
    left = tuple(name for name in names if name not in matched.values())
    return Columns(tuple(names), matched, left)


def _find(names: Sequence[str], wanted: Sequence[str]) -> str | None:
    for candidate in wanted:
        if candidate in names:
            return candidate
        alike = [name for name in names if key(name) == key(candidate) != ""]
        if len(alike) > 1:
            raise InputError(f"the columns {alike[0]!r} and {alike[1]!r} are both {candidate}")
        if alike:
            return alike[0]
    return None
