"""Agreement among any number of annotators, each of whom labelled some of the pairs."""

import copy
from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from corpus.records import LABELS
from modeling.agreement._bootstrap import Codes, Estimate, Floats, Statistic, encode, estimate
from modeling.agreement._statistics import ALPHA, KAPPA, MEAN_KAPPA, RAW, agreement_on

Annotator = TypeVar("Annotator", bound=Hashable)


class Votes(Generic[Annotator]):
    """Rows of (pair, annotator, label, paper), indexed once for any number of estimates.

    A *meeting* is two votes on one pair. Two annotators are named in the order of their `str`.
    """

    def __init__(self, rows: Iterable[tuple[Hashable, Annotator, str, Hashable]]) -> None:
        rows = list(rows)
        numbers: dict[Hashable, int] = {}
        self._pairs = np.array([numbers.setdefault(row[0], len(numbers)) for row in rows], np.intp)
        self._annotators, self._annotator_names = encode([row[1] for row in rows])
        self._labels, self._label_names = encode([row[2] for row in rows])
        self._papers, _ = encode([row[3] for row in rows])
        self._first, self._second = _meetings(self._pairs, self._annotators)
        if np.any(self._annotators[self._first] == self._annotators[self._second]):
            raise ValueError("An annotator has two votes on one pair.")

    def where(self, keep: ArrayLike) -> Self:
        """Only the votes marked true in `keep`, which has one entry for each of the first rows."""
        mask = np.asarray(keep, bool)
        if mask.shape != self._pairs.shape:
            raise ValueError(f"Expected {len(self._pairs)} marks, one for each vote.")
        return self._only(mask[self._first] & mask[self._second])

    def between(self, one: Annotator, other: Annotator) -> Self:
        """Only these two annotators' votes, with `one` on the rows of a confusion matrix."""
        numbers = {name: number for number, name in enumerate(self._annotator_names)}
        a, b = numbers.get(one, -1), numbers.get(other, -1)
        chosen = self.where((self._annotators == a) | (self._annotators == b))
        swap = self._annotators[chosen._first] != a
        first, second = chosen._first, chosen._second
        chosen._first, chosen._second = np.where(swap, second, first), np.where(swap, first, second)
        return chosen

    def kappas(self) -> dict[tuple[Annotator, Annotator], Estimate]:
        """Cohen's kappa for every two annotators who share a pair."""
        couples, names = self._couples(), self._annotator_names
        kappas = {}
        for couple in np.unique(couples).tolist():
            one, other = divmod(couple, len(names))
            kappas[names[one], names[other]] = self._only(couples == couple)._estimate(KAPPA)
        return kappas

    def mean_kappa(self) -> Estimate:
        """The plain mean of the `kappas` that are defined."""
        distinct, couples = np.unique(self._couples(), return_inverse=True)
        size = len(self._label_names)
        return estimate(
            MEAN_KAPPA,
            cells=couples * size**2 + self._cells(),
            shape=(len(distinct), size, size),
            papers=self._papers[self._first],
            pairs=self._pairs[self._first],
        )

    def krippendorff_alpha(self) -> Estimate:
        """Nominal alpha, which allows for pairs having different numbers of votes."""
        pairs = self._pairs[self._first]
        # m votes make m(m - 1)/2 meetings, and each is weighed by 1/(m - 1).
        votes = (1 + np.sqrt(1 + 8 * np.bincount(pairs)[pairs])) / 2
        return self._estimate(ALPHA, weights=1 / (votes - 1))

    def raw_agreement(self) -> Estimate:
        """The share of meetings in which the two labels are the same."""
        return self._estimate(RAW)

    def specific_agreement(self, label: str = "c") -> Estimate:
        """Of the times that one person gave this label, the share in which the other did too."""
        position = self._label_names.index(label) if label in self._label_names else None
        return self._estimate(agreement_on(label, position))

    def confusion_matrix(self, labels: Sequence[str] = LABELS) -> list[list[int]]:
        """Meetings counted by the first annotator's label (rows) and the second's (columns)."""
        names = self._label_names
        flat = np.bincount(self._cells(), minlength=len(names) ** 2).tolist()
        counts = dict(zip(((a, b) for a in names for b in names), flat, strict=True))
        return [[counts.get((row, column), 0) for column in labels] for row in labels]

    def _only(self, meetings: ArrayLike) -> Self:
        chosen, positions = copy.copy(self), np.flatnonzero(meetings)
        chosen._first, chosen._second = self._first[positions], self._second[positions]
        return chosen

    def _couples(self) -> Codes:
        size = len(self._annotator_names)
        return self._annotators[self._first] * size + self._annotators[self._second]

    def _cells(self) -> Codes:
        return self._labels[self._first] * len(self._label_names) + self._labels[self._second]

    def _estimate(self, statistic: Statistic, weights: Floats | None = None) -> Estimate:
        size = len(self._label_names)
        return estimate(
            statistic,
            cells=self._cells(),
            shape=(size, size),
            papers=self._papers[self._first],
            pairs=self._pairs[self._first],
            weights=weights,
        )


def _meetings(pairs: Codes, annotators: Codes) -> tuple[Codes, Codes]:
    """The row numbers of every two votes on one pair, the earlier annotator's first."""
    order = np.lexsort((annotators, pairs))
    first, second = [order[:0]], [order[:0]]
    for gap in range(1, int(np.bincount(pairs).max(initial=0))):
        same = pairs[order[:-gap]] == pairs[order[gap:]]
        first.append(order[:-gap][same])
        second.append(order[gap:][same])
    return np.concatenate(first), np.concatenate(second)
