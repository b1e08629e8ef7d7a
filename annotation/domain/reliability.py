"""Agreement, sliced every way that the dashboard shows it, from one reading of the labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from django.db.models import Case, CharField, IntegerField, Value, When
from django.db.models.functions import Cast, Left
from numpy.typing import NDArray

from annotation.domain import access
from annotation.domain.confusion import Cell, Confusion
from annotation.models import Label, Member, Role
from annotation.models.pairs import ASPECT_NAMES
from corpus.records import LABELS
from modeling.agreement import Estimate, Votes

_MOST_PERIODS = 12
_NO_DATE = "0001-01-01"


@dataclass(frozen=True)
class Slice:
    """Which votes to measure. Without CON, a CON vote counts as if it had not been given."""

    random_only: bool = False
    without_con: bool = False
    aspect: str = ""

    @property
    def labels(self) -> Sequence[str]:
        return ("c", "n") if self.without_con else LABELS


@dataclass(frozen=True)
class Figures:
    kappa: Estimate
    alpha: Estimate
    raw: Estimate
    on_c: Estimate


@dataclass(frozen=True)
class Trend:
    """Mean kappa for each period of `days` days, by the period's first day in UTC."""

    days: int
    kappas: dict[date, Estimate]


class Ballots:
    """A study's blind votes. A `couple` is two members' ids; None stands for everyone."""

    def __init__(self, member: Member) -> None:
        access.require(member, Role.ADMIN, Role.EXPERT)
        labels = Label.objects.for_agreement().filter(study=member.study)
        # Text and a number, since Django's conversion of each row to a datetime or bool is slow.
        held_out = Cast("pair__held_out", IntegerField())
        day = Case(
            When(source=Label.Source.IMPORTED, then=Value(_NO_DATE)),
            default=Left(Cast("created_at", CharField()), len(_NO_DATE)),
        )
        fields = ("pair", "member", "value", "pair__paper", "pair__aspect")
        rows = list(labels.values_list(*fields, held_out, day))
        columns = [[row[position] for row in rows] for position in range(len(fields) + 2)]
        self._votes: Votes[int] = Votes(row[:4] for row in rows)
        self._pairs = np.unique(np.array(columns[0], np.int64), return_inverse=True)[1]
        self._members = np.array(columns[1], np.int64)
        self._values = np.array(columns[2], str)
        self._aspects = np.array(columns[4], str)
        self._held_out = np.array(columns[5], bool)
        ordinals = {text: date.fromisoformat(text).toordinal() for text in set(columns[6])}
        self._days = np.array([ordinals[text] for text in columns[6]], np.int64)

    def figures(self, chosen: Slice, couple: tuple[int, int] | None = None) -> Figures:
        return _figures(self._votes.where(self._marks(chosen, couple)))

    def kappas(self, chosen: Slice) -> dict[tuple[int, int], Estimate]:
        """Cohen's kappa for every two members who share a pair, each couple once."""
        return self._votes.where(self._marks(chosen)).kappas()

    def by_aspect(self, chosen: Slice, couple: tuple[int, int] | None = None) -> dict[str, Figures]:
        marks = self._marks(chosen, couple)
        return {
            aspect: _figures(self._votes.where(marks & (self._aspects == aspect)))
            for aspect in ASPECT_NAMES
            if chosen.aspect in ("", aspect)
        }

    def trend(self, chosen: Slice, couple: tuple[int, int] | None = None) -> Trend:
        """A pair belongs to the day of its last vote. Imported votes have no day."""
        marks = self._marks(chosen, couple) & (self._days > date.min.toordinal())
        marks &= self._votes_per_pair(marks)[self._pairs] > 1
        if not marks.any():
            return Trend(1, {})
        latest = np.zeros(len(self._pairs), np.int64)
        np.maximum.at(latest, self._pairs[marks], self._days[marks])
        days = latest[self._pairs]
        first, last = int(days[marks].min()), int(days[marks].max())
        span = last - first + 1
        length = 1 if span <= _MOST_PERIODS else 7 * math.ceil(span / 7 / _MOST_PERIODS)
        starts = first + (days - first) // length * length
        kappas = {
            date.fromordinal(start): self._votes.where(marks & (starts == start)).mean_kappa()
            for start in np.unique(starts[marks]).tolist()
        }
        return Trend(length, kappas)

    def confusion(self, chosen: Slice, couple: tuple[int, int] | None = None) -> Confusion:
        """Without a couple nobody is first, so a pair counts under each two labels that it has."""
        marks, labels = self._marks(chosen, couple), chosen.labels
        counts: dict[Cell, int] = {}
        if couple:
            table = self._votes.where(marks).between(*couple).confusion_matrix(labels)
            for row, numbers in zip(labels, table, strict=True):
                for column, number in zip(labels, numbers, strict=True):
                    counts[Cell(row, column, *couple)] = number
            return Confusion(labels, counts)
        given = {label: self._votes_per_pair(marks & (self._values == label)) for label in labels}
        for position, row in enumerate(labels):
            for column in labels[position:]:
                met = given[row] > 1 if row == column else (given[row] > 0) & (given[column] > 0)
                counts[Cell(row, column)] = int(met.sum())
        return Confusion(labels, counts)

    def _marks(self, chosen: Slice, couple: tuple[int, int] | None = None) -> NDArray[np.bool_]:
        marks = np.ones(len(self._pairs), bool)
        if chosen.random_only:
            marks &= self._held_out
        if chosen.without_con:
            marks &= self._values != "con"
        if chosen.aspect:
            marks &= self._aspects == chosen.aspect
        if couple:
            marks &= np.isin(self._members, couple)
        return marks

    def _votes_per_pair(self, marks: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.bincount(self._pairs[marks], minlength=len(self._pairs))


def _figures(votes: Votes[int]) -> Figures:
    return Figures(
        kappa=votes.mean_kappa(),
        alpha=votes.krippendorff_alpha(),
        raw=votes.raw_agreement(),
        on_c=votes.specific_agreement("c"),
    )
