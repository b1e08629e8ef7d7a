"""Strategies give every pair a priority from 0 to 1. The queue serves the highest first."""

import numpy as np
from modAL.uncertainty import classifier_uncertainty
from numpy.typing import ArrayLike

from modeling.active._pool import Floats, Pool

STRATEGIES = ("random", "uncertainty", "diverse", "committee", "harvest")


class _Scored:
    """A classifier for modAL whose input is probabilities that were worked out already."""

    def predict_proba(self, probabilities: Floats) -> Floats:
        return np.column_stack([1 - probabilities, probabilities])


def priorities(
    strategy: str,
    pool: Pool,
    probabilities: ArrayLike,
    *,
    labelled: ArrayLike = (),
    second_opinion: ArrayLike | None = None,
    exploration: float = 0.1,
    seed: int = 0,
) -> Floats:
    """A priority for every pair of the pool. `labelled` holds the indices of pairs with a label."""
    if strategy not in STRATEGIES:
        raise ValueError(f"There is no strategy {strategy!r}. Choose {', '.join(STRATEGIES)}.")
    scores = np.asarray(probabilities, np.float64)
    if strategy == "random":
        return np.random.default_rng(seed).random(len(pool))
    if strategy == "harvest":
        return scores
    return np.asarray(2 * classifier_uncertainty(_Scored(), scores))
