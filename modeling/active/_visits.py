"""Which paper to open next, and when to leave it, given that reading costs more than judging."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from modeling.active._pool import Floats, Mask, Pool


@dataclass(frozen=True)
class Visits:
    """Open the paper with the highest priority, serve its `worthwhile` pairs, then move on."""

    paper_priorities: dict[Hashable, float]
    worthwhile: Mask


def plan_visits(
    pool: Pool,
    priorities: Floats,
    *,
    waiting: ArrayLike,
    words: Mapping[Hashable, int] | None = None,
) -> Visits:
    """Plan for the pairs at the indices `waiting`. `words` is the length of a paper's reviews."""
    rows = np.asarray(waiting, np.intp)
    worthwhile = np.zeros(len(pool), bool)
    if len(rows):
        worthwhile[rows] = priorities[rows] >= np.median(priorities[rows])
    size = len(pool.paper_names)
    worth = np.bincount(pool.papers, priorities * worthwhile, size)
    reading = np.array([(words or {}).get(paper, 1200) / 120 for paper in pool.paper_names])
    rates = worth / (reading + np.bincount(pool.papers, worthwhile, size)).clip(min=1)
    return Visits(dict(zip(pool.paper_names, rates.tolist(), strict=True)), worthwhile)
