"""How much of a study is done."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum

from annotation.models import Pair, Review, ReviewPair, Study, Value
from annotation.models.pairs import ASPECT_NAMES


@dataclass(frozen=True)
class Counts:
    """Pairs by state. `labels` have been given, and `needed` are still to come."""

    c: int = 0
    n: int = 0
    conflict: int = 0
    open: int = 0
    excluded: int = 0
    labels: int = 0
    needed: int = 0

    @property
    def settled(self) -> int:
        return self.c + self.n

    @property
    def pairs(self) -> int:
        return self.settled + self.conflict + self.open + self.excluded


@dataclass(frozen=True)
class Progress:
    papers: int
    reviews: int
    review_pairs: int
    automatic: int
    total: Counts
    by_aspect: dict[str, Counts]


def measure(study: Study) -> Progress:
    columns = {
        "c": Count("pk", filter=Q(label=Value.C)),
        "n": Count("pk", filter=Q(label=Value.N)),
        "conflict": Count("pk", filter=Q(state=Pair.State.CONFLICT)),
        "open": Count("pk", filter=Q(state=Pair.State.OPEN)),
        "excluded": Count("pk", filter=Q(state=Pair.State.EXCLUDED)),
        "labels": Sum("votes"),
        "needed": Sum("needed"),
    }
    rows = study.pairs.values_list("aspect").annotate(
        **{f"sum_{name}": column for name, column in columns.items()}
    )
    found = {aspect: counts for aspect, *counts in rows}
    review_pairs = ReviewPair.objects.filter(paper__study=study)
    return Progress(
        papers=study.papers.count(),
        reviews=Review.objects.filter(paper__study=study, current=True).count(),
        review_pairs=review_pairs.count(),
        automatic=review_pairs.filter(automatic=True).count(),
        total=Counts(*(sum(column) for column in zip(*found.values(), strict=True))),
        by_aspect={name: Counts(*found.get(key, ())) for key, name in ASPECT_NAMES.items()},
    )
