"""How much of a study is done."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum

from annotation.models import Pair, Provenance, Review, ReviewPair, Severity, Study, Value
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


@dataclass(frozen=True)
class Venue:
    """A row of the paper's Table 1. `automatic` review pairs have no candidate pair."""

    name: str
    papers: int
    reviews: int
    review_pairs: int
    automatic: int


def by_venue(study: Study) -> list[Venue]:
    """Venues by name, and last the papers that name none."""
    review_pairs = ReviewPair.objects.filter(paper__study=study).values_list("paper__venue")
    columns = [
        dict(rows.annotate(count=Count("pk")))
        for rows in (
            study.papers.values_list("venue"),
            Review.objects.filter(paper__study=study, current=True).values_list("paper__venue"),
            review_pairs,
            review_pairs.filter(automatic=True),
        )
    ]
    venues = sorted(columns[0], key=lambda venue: (not venue, venue.casefold()))
    return [Venue(venue, *(column.get(venue, 0) for column in columns)) for venue in venues]


def by_provenance(study: Study) -> dict[str, Counts]:
    """The final labels, by how they came about."""
    settled = study.pairs.filter(state=Pair.State.SETTLED)
    rows = settled.values_list("provenance", "label").annotate(count=Count("pk"))
    found = {(provenance, label): count for provenance, label, count in rows}
    return {
        str(name): Counts(c=found.get((key, Value.C), 0), n=found.get((key, Value.N), 0))
        for key, name in Provenance.choices
    }


def by_severity(study: Study) -> dict[str, int]:
    """The pairs whose final label is C."""
    rows = study.pairs.filter(label=Value.C).values_list("severity").annotate(count=Count("pk"))
    found = dict(rows)
    return {str(name): found.get(key, 0) for key, name in [*Severity.choices, ("", "Not given")]}
