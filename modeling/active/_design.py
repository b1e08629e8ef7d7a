"""The fast learner's inputs: a design matrix that is multiplied by, but never built.

A pair's logit is the sum of three terms: one from a few *signals* about the pair, one from its
praise and one from its criticism. A comment's term is linear in its meaning and its words, with
weights for each aspect. So the wide part has a row for each comment, and not for each pair.
"""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from corpus.records import ASPECTS
from modeling.active._pool import Floats, Indices, Pool
from modeling.active._vectors import BUCKETS, Parts, Vectors, unpack

# The first five signals say how alike the comments are, and the rest how general each is.
SIGNALS = 15
ROLES = 2 * len(ASPECTS)


@dataclass(frozen=True, eq=False)
class Scale:
    """What is usual in the pool that a learner first met. It holds nothing from any label."""

    centre: Vectors
    rarity: Vectors
    means: Vectors
    spreads: Vectors


@dataclass(frozen=True)
class Design:
    """`praise` and `criticism` are rows of `meanings` and `words`."""

    scale: Scale
    signals: Vectors
    meanings: Vectors
    words: sparse.csr_array
    praise: Indices
    criticism: Indices
    aspects: Indices

    def take(self, rows: Indices) -> "Design":
        """Only these pairs, and only their comments."""
        both = np.concatenate([self.praise[rows], self.criticism[rows]])
        comments, places = np.unique(both, return_inverse=True)
        return Design(
            self.scale,
            self.signals[rows],
            self.meanings[comments],
            self.words[comments],
            places[: len(rows)],
            places[len(rows) :],
            self.aspects[rows],
        )

    def logits(self, weights: Floats) -> Floats:
        """The design matrix times `weights`."""
        intercepts, slopes, wide = split_weights(weights.astype(np.float32))
        terms = self.meanings @ wide[:-BUCKETS] + self.words @ wide[-BUCKETS:]
        logits = intercepts[self.aspects] + self.signals @ slopes
        logits += terms[self.praise, self.aspects]
        logits += terms[self.criticism, len(ASPECTS) + self.aspects]
        return np.asarray(logits, np.float64)

    def gradient(self, errors: Floats) -> Floats:
        """The design matrix, transposed, times one number for each pair."""
        size = len(self.meanings) * ROLES
        terms = np.bincount(self.praise * ROLES + self.aspects, errors, size)
        terms += np.bincount(self.criticism * ROLES + len(ASPECTS) + self.aspects, errors, size)
        by_role = terms.astype(np.float32).reshape(-1, ROLES)
        parts = [
            np.bincount(self.aspects, errors, len(ASPECTS)),
            errors @ self.signals,
            (by_role.T @ self.meanings).T.ravel(),
            (self.words.T @ by_role).ravel(),
        ]
        return np.concatenate(parts, dtype=np.float64)


def weight_count(scale: Scale) -> int:
    return len(ASPECTS) + SIGNALS + (len(scale.centre) + BUCKETS) * ROLES


def split_weights(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Views of the aspects' intercepts, the signals' slopes, and a column for each role."""
    intercepts, slopes, wide = np.split(weights, [len(ASPECTS), len(ASPECTS) + SIGNALS])
    return intercepts, slopes, wide.reshape(-1, ROLES)


# Fitting and scoring share one design, which lives no longer than its pool.
_latest: WeakKeyDictionary[Pool, Design] = WeakKeyDictionary()
_own_scales: WeakKeyDictionary[Pool, Scale] = WeakKeyDictionary()


def design_of(pool: Pool, scale: Scale | None) -> Design:
    """The pool's design on a learner's scale, or else on the pool's own."""
    wanted = scale or _own_scales.get(pool)
    if pool not in _latest or _latest[pool].scale is not wanted:
        _latest[pool] = _build(pool, wanted)
        if scale is None:
            _own_scales[pool] = _latest[pool].scale
    return _latest[pool]


def _build(pool: Pool, scale: Scale | None) -> Design:
    parts = unpack(pool.vectors)
    comments, places = np.nonzero(parts.words)
    buckets = parts.words[comments, places].astype(np.intp) - 1
    if scale:
        centre, rarity = scale.centre, scale.rarity
    else:
        centre = parts.meanings.mean(axis=0)
        shares = (np.bincount(buckets, minlength=BUCKETS) + 1) / (len(parts.words) + 1)
        rarity = (1 - np.log(shares)).astype(np.float32)

    meanings = parts.meanings - centre
    meanings /= np.sqrt(np.einsum("ij,ij->i", meanings, meanings)).clip(min=1e-6)[:, None]
    norms = np.sqrt(np.bincount(comments, rarity[buckets] ** 2)).astype(np.float32)
    words = sparse.csr_array(
        (rarity[buckets] / norms[comments], (comments, buckets)), shape=(len(meanings), BUCKETS)
    )

    chunks = np.array_split(np.arange(len(pool)), len(pool) // 2048 + 1)
    signals = np.vstack([_signals(pool, rows, parts, meanings, words) for rows in chunks])
    scale = scale or Scale(centre, rarity, signals.mean(axis=0), signals.std(axis=0).clip(min=1e-3))
    # One odd comment, or a scale from a tiny pool, should not give an absurd logit.
    signals = ((signals - scale.means) / scale.spreads).clip(-6, 6)
    return Design(scale, signals, meanings, words, pool.praise, pool.criticism, pool.aspects)


def _signals(
    pool: Pool, rows: Indices, parts: Parts, meanings: Vectors, words: sparse.csr_array
) -> Vectors:
    praise, criticism, aspects = pool.praise[rows], pool.criticism[rows], pool.aspects[rows]
    praises = parts.verdicts[praise, aspects, :, 0]
    criticises = parts.verdicts[criticism, aspects, :, 1]
    signals = [
        (praises * criticises).max(axis=1),
        np.einsum("ij,ij->i", parts.meanings[praise], parts.meanings[criticism]),
        (words[praise] * words[criticism]).sum(axis=1),
        np.minimum(praises, criticises).max(axis=1),
        np.einsum("ij,ij->i", meanings[praise], meanings[criticism]),
    ]
    for comments in praise, criticism:
        near = parts.verdicts[comments, aspects]
        signals += [
            *near.max(axis=1).T,
            near.mean(axis=(1, 2)),
            parts.verdicts[comments].mean(axis=(1, 2, 3)),
            parts.lengths[comments],
        ]
    return np.stack(signals, axis=1, dtype=np.float32)
