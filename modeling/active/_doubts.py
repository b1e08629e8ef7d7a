"""Settled labels that deserve an expert's second look."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from modeling.active._fitting import fit
from modeling.active._learner import Learner
from modeling.active._pool import Pool

FOLDS = 5


@dataclass(frozen=True, slots=True)
class Doubt:
    """A pair of the pool, and its probability of contradiction by a learner blind to its paper."""

    index: int
    probability: float


def doubts(
    pool: Pool,
    indices: ArrayLike,
    targets: ArrayLike,
    *,
    start: Learner | None = None,
    below: float = 0.1,
) -> list[Doubt]:
    """The labels given a chance under `below` out of fold, the most doubted first.

    Folds are by paper: a wrong label would otherwise be vouched for by its comments' other pairs.
    """
    rows, shares = np.asarray(indices, np.intp), np.asarray(targets, np.float64)
    folds = np.unique(pool.papers[rows], return_inverse=True)[1] % FOLDS
    probabilities = np.zeros(len(rows))
    for fold in np.unique(folds):
        others = folds != fold
        learner = fit(pool, rows[others], shares[others], start=start)
        probabilities[~others] = learner.probabilities(pool)[rows[~others]]
    chances = 1 - np.abs(shares - probabilities)
    return [
        Doubt(int(rows[place]), float(probabilities[place]))
        for place in np.argsort(chances, kind="stable")
        if chances[place] < below
    ]
