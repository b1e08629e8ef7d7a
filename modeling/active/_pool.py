"""A study's pairs as arrays, each pointing at the vectors of its two comments."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corpus.records import ASPECTS

Floats = NDArray[np.float64]
Vectors = NDArray[np.float32]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Pool:
    """`vectors` has a row for each comment. Every other argument has an entry for each pair.

    `first` and `second` are rows of `vectors`, and `sentiments` are those of the first comments.
    `prior` is the probability of contradiction from a classifier that did not train on the pair,
    or NaN where it has not scored it.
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
            np.full(len(papers), np.nan) if prior is None else np.asarray(prior, np.float64)
        )
        one, other = np.asarray(first, np.intp), np.asarray(second, np.intp)
        if len({len(c) for c in (one, other, aspects, sentiments, papers, self.prior)}) > 1:
            raise ValueError("A pool needs one entry for each pair, but the lengths differ.")

        # Praise and criticism play different parts, whichever review came first.
        praise_first = np.array([sentiment == "positive" for sentiment in sentiments], bool)
        self.praise: Indices = np.where(praise_first, one, other)
        self.criticism: Indices = np.where(praise_first, other, one)

        known = {aspect: number for number, aspect in enumerate(ASPECTS)}
        self.aspects: Indices = np.array([known.get(a, len(ASPECTS)) for a in aspects], np.intp)
        self.paper_names = list(dict.fromkeys(papers))
        numbers = {paper: number for number, paper in enumerate(self.paper_names)}
        self.papers: Indices = np.array([numbers[paper] for paper in papers], np.intp)

    def __len__(self) -> int:
        return len(self.papers)
