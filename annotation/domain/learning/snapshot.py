"""A study's pairs as the fast learner sees them, read once at the start of a job."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from annotation.domain.learning import vectors
from annotation.models import Decision, Label, Pair, Study, Value
from modeling import active

# How much one unconfirmed vote counts beside a final label.
_LONE_VOTE = 0.6


class Row(NamedTuple):
    """The fields of a `Pair` that learning needs."""

    id: int
    paper: int
    first: int
    second: int
    aspect: str
    first_sentiment: str
    held_out: bool
    votes: int
    needed: int
    state: str
    label: str
    provenance: str
    priority: float
    useful: bool
    probability: float | None

    @property
    def untouched(self) -> bool:
        """Whether it waits for its first label."""
        return self.needed > 0 and not self.votes


@dataclass(frozen=True)
class Snapshot:
    """`pairs` and `pool` are in the same order. A place is an index into both."""

    pairs: Sequence[Row]
    pool: active.Pool


@dataclass(frozen=True)
class Lessons:
    """What to fit on: places, their shares of C, and how much each counts."""

    places: list[int]
    targets: list[float]
    weights: list[float]


def rows_of(study: Study) -> list[Row]:
    rows = study.pairs.filter(withdrawn=False).values_list(*Row._fields)
    return sorted(map(Row._make, rows))


def take(rows: Sequence[Row], known: vectors.Vectors) -> Snapshot:
    """The pairs whose comments have vectors."""
    pairs = [row for row in rows if row.first in known and row.second in known]
    return Snapshot(pairs, pool_of(pairs, known))


def pool_of(pairs: Sequence[Row], known: vectors.Vectors) -> active.Pool:
    comments = sorted({pair.first for pair in pairs} | {pair.second for pair in pairs})
    number_of = {comment: number for number, comment in enumerate(comments)}
    return active.Pool(
        vectors=vectors.stack(known, comments),
        first=[number_of[pair.first] for pair in pairs],
        second=[number_of[pair.second] for pair in pairs],
        aspects=[pair.aspect for pair in pairs],
        sentiments=[pair.first_sentiment for pair in pairs],
        papers=[pair.paper for pair in pairs],
    )


def lessons(study: Study, pairs: Sequence[Row]) -> Lessons:
    """Each train pair's final label, or else its votes so far. A decision silences the votes."""
    votes = defaultdict(list)
    undecided = Label.objects.votes().filter(
        ~Exists(Decision.objects.filter(pair=OuterRef("pair"), current=True)),
        study=study,
        pair__state__in=[Pair.State.OPEN, Pair.State.CONFLICT],
        value__in=[Value.C, Value.N],
    )
    for pair_id, value in undecided.values_list("pair", "value"):
        votes[pair_id].append(value)
    found = Lessons([], [], [])
    for place, pair in enumerate(pairs):
        if not pair.held_out and (values := [pair.label] if pair.label else votes.get(pair.id)):
            found.places.append(place)
            found.targets.append(values.count("c") / len(values))
            found.weights.append(1.0 if pair.label or len(values) > 1 else _LONE_VOTE)
    return found
