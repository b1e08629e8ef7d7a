"""The tables of a release. They hold no member's name, and no free text that a member typed."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q

from annotation.domain import contents
from annotation.domain.contents import Contents
from annotation.models import Member, Pair, ReviewPair, Value
from corpus.tabular import Table

_TALLIES = {
    "total": Count("pk"),
    "c": Count("pk", filter=Q(label=Value.C)),
    "n": Count("pk", filter=Q(label=Value.N)),
    "unfinished": Count("pk", filter=Q(state__in=[Pair.State.OPEN, Pair.State.CONFLICT])),
}


@dataclass(frozen=True)
class Kind:
    """`make` gives one split. The tables for people to browse are written as xlsx too."""

    make: Callable[[Contents, str], Table]
    about: str
    for_people: bool = False


def pseudonyms(held: Contents) -> dict[int, str]:
    """The same in every release of a study. The moment of joining is the secret behind them."""
    members = Member.objects.using(held.using).filter(study=held.study)
    return {
        pk: "rater-" + hashlib.sha256(f"{pk} {joined.isoformat()}".encode()).hexdigest()[:8]
        for pk, joined in members.values_list("pk", "joined_at")
    }


def _pairs(held: Contents, split: str) -> Table:
    columns = contents.LABEL_COLUMNS | {
        "provenance": "provenance",
        "hypothesis_review": "first__review__position",
        "premise_review": "second__review__position",
        "split": "paper__split",
    }
    rows = held.settled().filter(paper__split=split)
    return contents.table(rows, columns, hypothesis_review=int, premise_review=int)


def _votes(held: Contents, split: str) -> Table:
    columns = {**contents.VOTE_COLUMNS, "annotator": "member", "split": "pair__paper__split"}
    table = contents.table(held.labels().votes().filter(pair__paper__split=split), columns)
    names, place = pseudonyms(held), list(columns).index("annotator")
    found: Any = table.rows
    rows = ((*row[:place], names[row[place]], *row[place + 1 :]) for row in found)
    return Table(table.columns, rows, table.types)


def _review_pairs(held: Contents, split: str) -> Table:
    numbers = ("pair_id", "first_review", "second_review", "candidates", "contradictions")
    columns = ("paper_id", *numbers, "verdict", "automatic", "split")
    return Table(columns, _verdicts(held, split), dict.fromkeys(numbers, int) | {"automatic": bool})


def _verdicts(held: Contents, split: str) -> Iterator[tuple[Any, ...]]:
    pairs = held.pairs().filter(paper__split=split)
    placed = pairs.filter(review_pair__isnull=False).order_by().values_list("review_pair")
    tallies = {key: counts for key, *counts in placed.annotate(**_TALLIES).iterator()}
    known = ReviewPair.objects.using(held.using).filter(paper__study=held.study, paper__split=split)
    fields = ("pk", "automatic", "paper__key", "number", "first", "second")
    for key, automatic, *where in known.order_by("paper", "number").values_list(*fields).iterator():
        yield (*where, *_verdict(tallies.get(key, (0, 0, 0, 0)), automatic), automatic, split)
    # Where the reviews were never imported, the pairs file's own numbers tell review pairs apart.
    loose = pairs.filter(number__isnull=False, paper__review_pairs__isnull=True)
    grouped = loose.order_by("paper", "number").values_list("paper", "paper__key", "number")
    for _, paper, number, *counts in grouped.annotate(**_TALLIES).iterator():
        yield (paper, number, None, None, *_verdict(counts, False), False, split)


def _verdict(tallies: Sequence[int], automatic: bool) -> tuple[int, int, str]:
    total, c, n, unfinished = tallies
    if c:
        return total, c, "c"
    return total, c, "n" if automatic or (n and not unfinished) else ""


def _papers(held: Contents, split: str) -> Table:
    columns = {name: name for name in ("title", "abstract", "url", "venue", "split")}
    return contents.table(held.papers().filter(split=split), {"paper_id": "key"} | columns)


def _reviews(held: Contents, split: str) -> Table:
    columns = {
        "paper_id": "paper__key",
        "review_index": "position",
        "body": "text",
        "score": "score",
        "tag_source": "tag_source",
        "split": "paper__split",
    }
    rows = held.reviews().filter(paper__split=split)
    return contents.table(rows, columns, review_index=int, score=float)


def _tags(held: Contents, split: str) -> Table:
    reviews = (
        held.reviews().filter(paper__split=split).values_list("paper__key", "position", "tags")
    )
    rows = (
        (paper, position, *tag, split)
        for paper, position, tags in reviews.iterator()
        for tag in tags or ()
    )
    numbers = ("review_index", "start", "end")
    columns = ("paper_id", *numbers, "aspect", "sentiment", "split")
    return Table(columns, rows, dict.fromkeys(numbers, int))


KINDS = {
    "pairs": Kind(_pairs, "Pairs of comments with a final label", for_people=True),
    "votes": Kind(_votes, "Each person's label, under a pseudonym", for_people=True),
    "review_pairs": Kind(_review_pairs, "A verdict on every two reviews", for_people=True),
    "papers": Kind(_papers, "Titles and abstracts"),
    "reviews": Kind(_reviews, "The text of each review"),
    "tags": Kind(_tags, "Aspects and sentiments on spans of the reviews"),
}
