"""A study's pairs as arrays, each pointing at the vectors of its two comments."""

from collections.abc import Callable, Hashable, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corpus.pairing import normalise
from corpus.records import ASPECTS, Pair
from modeling.active._vectors import Vectors

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Pool:
    """`vectors` has a row for each comment. Every other argument has an entry for each pair.

    `first` and `second` are rows of `vectors`, and `sentiments` are those of the first comments.
    `prior` is the probability of contradiction from a classifier that did not train on the pair,
    or NaN where it has not scored it. Of a pool's arrays, only `prior` may be changed later.
    """

    def __init__(
        self,
        *,
        vectors: ArrayLike,
        first: ArrayLike,
        second: ArrayLike,
        aspects: Sequence[str],
        sentiments: Sequence[str],
        papers: Sequence[Hashable],
        prior: ArrayLike | None = None,
    ) -> None:
        self.vectors: Vectors = np.asarray(vectors, np.float32)
        self.prior: Floats = (
            np.full(len(papers), np.nan) if prior is None else np.array(prior, np.float64)
        )
        one, other = np.asarray(first, np.intp), np.asarray(second, np.intp)
        if len({len(c) for c in (one, other, aspects, sentiments, papers, self.prior)}) > 1:
            raise ValueError("A pool needs one entry for each pair, but the lengths differ.")
        if unknown := set(aspects) - set(ASPECTS):
            raise ValueError(f"There is no aspect {min(unknown)!r}.")

        # Praise and criticism play different parts, whichever review came first.
        praise_first = np.array([sentiment == "positive" for sentiment in sentiments], bool)
        self.praise: Indices = np.where(praise_first, one, other)
        self.criticism: Indices = np.where(praise_first, other, one)

        self.aspects: Indices = np.array([ASPECTS.index(aspect) for aspect in aspects], np.intp)
        self.paper_names = list(dict.fromkeys(papers))
        numbers = {paper: number for number, paper in enumerate(self.paper_names)}
        self.papers: Indices = np.array([numbers[paper] for paper in papers], np.intp)

    @classmethod
    def of_pairs(cls, pairs: Sequence[Pair], encode: Callable[[list[str]], Vectors]) -> Self:
        """Encode each distinct comment once. The pairs' labels are not looked at."""
        rows: dict[str, int] = {}
        first = [rows.setdefault(normalise(pair.hypothesis), len(rows)) for pair in pairs]
        second = [rows.setdefault(normalise(pair.premise), len(rows)) for pair in pairs]
        return cls(
            vectors=encode(list(rows)),
            first=first,
            second=second,
            aspects=[pair.aspect for pair in pairs],
            sentiments=[pair.s1 for pair in pairs],
            papers=[pair.paper_id for pair in pairs],
        )

    def __len__(self) -> int:
        return len(self.papers)


def places_within(groups: Indices, scores: Floats) -> Indices:
    """How many members of its own group come before each entry, highest score first."""
    order = np.lexsort((-scores, groups))
    places = np.empty(len(order), np.intp)
    places[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return places
