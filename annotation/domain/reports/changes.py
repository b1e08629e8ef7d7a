"""What the latest upload changed in a paper's reviews."""

import itertools
from dataclasses import dataclass

from annotation.domain import editing
from annotation.domain.reports import stored
from annotation.models.reports import ReportedPaper

_NONE: stored.Json = {"text": "", "score": None}
# Characters of unchanged text that are kept on each side of a change.
_CONTEXT = 80


@dataclass(frozen=True)
class ChangedReview:
    """`kind` is `added`, `removed` or `revised`. Only a revised review has `passages`."""

    review: int
    kind: str
    old_score: float | None
    new_score: float | None
    passages: list[editing.Passage]


def of(paper: ReportedPaper) -> list[ChangedReview]:
    if not paper.revised_at:
        return []
    versions = itertools.zip_longest(
        stored.reviews(paper.earlier), stored.reviews(paper.record), fillvalue=_NONE
    )
    changed = []
    for index, (old, new) in enumerate(versions):
        kind = "added" if old is _NONE else "removed" if new is _NONE else "revised"
        passages = editing.compare(old["text"], new["text"]) if kind == "revised" else []
        if kind != "revised" or passages or old["score"] != new["score"]:
            brief = [editing.Passage("", _shortened(passage.runs)) for passage in passages]
            changed.append(ChangedReview(index, kind, old["score"], new["score"], brief))
    return changed


def _shortened(runs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    def shorten(place: int, text: str) -> str:
        head = text[:_CONTEXT].rpartition(" ")[0] if place else ""
        tail = text[-_CONTEXT:].partition(" ")[2] if place < len(runs) - 1 else ""
        return f"{head} … {tail}"

    return [
        (kind, shorten(place, text) if kind == "same" and len(text) > 3 * _CONTEXT else text)
        for place, (kind, text) in enumerate(runs)
    ]
