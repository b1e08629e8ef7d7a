"""Which paper to open next, and when to leave it, given that reading costs more than judging.

This is the forager's rule: go where worth comes quickest, the reading included, and leave once
the next pair is worth less than that rate.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from modeling.active._pool import Floats, Indices, Mask, Pool, places_within

READING_COST = 10.0


@dataclass(frozen=True)
class Visits:
    """Open the paper with the highest priority, serve its `worthwhile` pairs, then move on.

    A paper's priority is from 0 to 1, and is 0 if it has no worthwhile pair.
    """

    paper_priorities: dict[Hashable, float]
    worthwhile: Mask


def plan_visits(
    pool: Pool,
    priorities: ArrayLike,
    *,
    waiting: ArrayLike,
    words: Mapping[Hashable, int] | None = None,
    reading_cost: float = READING_COST,
) -> Visits:
    """Plan for the pairs at the indices `waiting`. `words` is the length of each paper's reviews.

    `reading_cost` is how many pairs can be judged in the time that a typical paper takes to read.
    """
    if not 0 <= reading_cost < np.inf:
        raise ValueError("The reading cost must be a number of pairs, zero or more.")
    rows = np.asarray(waiting, np.intp)
    papers, worth = pool.papers[rows], np.asarray(priorities, np.float64)[rows]
    reading = reading_cost * _relative_lengths(pool, words or {})

    # The tolerance keeps rounding from putting the best pair below its own rate.
    kept = worth >= _best_rate(papers, worth, reading) - 1e-9
    worthwhile = np.zeros(len(pool), bool)
    worthwhile[rows[kept]] = True
    gains = np.bincount(papers[kept], worth[kept], len(reading))
    times = reading + np.bincount(papers[kept], minlength=len(reading))
    rates = gains / times.clip(min=1)
    return Visits(dict(zip(pool.paper_names, rates.tolist(), strict=True)), worthwhile)


def _relative_lengths(pool: Pool, words: Mapping[Hashable, int]) -> Floats:
    """Each paper's reading beside the median. Title and abstract make even a short one cost."""
    lengths = np.array([words.get(paper, 0) for paper in pool.paper_names], np.float64)
    known = lengths > 0
    if not known.any():
        return np.ones(len(lengths))
    return np.where(known, 0.2 + 0.8 * lengths / np.median(lengths[known]), 1.0)


def _best_rate(papers: Indices, worth: Floats, reading: Floats) -> float:
    """The most worth for each unit of time that any paper gives, over its best few pairs."""
    order = np.lexsort((-worth, papers))
    places = places_within(papers, worth)[order]
    running = np.concatenate([[0], np.cumsum(worth[order])])
    gains = running[1:] - running[np.arange(len(order)) - places]
    return float((gains / (reading[papers[order]] + places + 1)).max(initial=0))
