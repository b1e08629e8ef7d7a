"""The fast learner: a logistic head on the two comments' vectors."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import safetensors.numpy
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from corpus.records import ASPECTS
from modeling.active._pool import Floats, Indices, Pool, Vectors


@dataclass(frozen=True)
class Learner:
    _weights: Floats

    def probabilities(self, pool: Pool) -> Floats:
        """Each pair's probability of being a contradiction."""
        chunks = np.array_split(np.arange(len(pool)), len(pool) // 2048 + 1)
        return np.asarray(expit(np.concatenate([_design(pool, c) @ self._weights for c in chunks])))

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save({"format": np.array([0]), "weights": self._weights})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(safetensors.numpy.load(data)["weights"])


def fit(
    pool: Pool,
    indices: ArrayLike,
    targets: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    start: Learner | None = None,
) -> Learner:
    """Fit to the pairs at `indices`. A target is 1 for C, 0 for N, or the share of C votes."""
    rows, shares = np.asarray(indices, np.intp), np.asarray(targets, np.float64)
    trust = np.ones(len(rows)) if weights is None else np.asarray(weights, np.float64)
    design = _design(pool, rows)
    blank = np.zeros((1, design.shape[1]), np.float32)
    head = LogisticRegression(fit_intercept=False, max_iter=200).fit(
        np.vstack([design, blank, design, blank]),
        np.repeat([1, 0], len(rows) + 1),
        np.concatenate([trust * shares, [1], trust * (1 - shares), [1]]),
    )
    return Learner(head.coef_[0].astype(np.float64))


def _design(pool: Pool, rows: Indices) -> Vectors:
    praise, criticism = pool.vectors[pool.praise[rows]], pool.vectors[pool.criticism[rows]]
    aspects = np.eye(len(ASPECTS) + 1, dtype=np.float32)[pool.aspects[rows]]
    return np.hstack([praise, criticism, 10 * praise * criticism, aspects])
