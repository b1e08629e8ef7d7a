"""Invented pools, whose comments' vectors are drawn at random and decide the labels."""

import numpy as np
from scipy.special import expit

from corpus.records import ASPECTS
from modeling.active import Pool
from modeling.active._vectors import VERDICT_TEXTS, pack


def invented_vectors(count, seed=0, width=8):
    rng = np.random.default_rng(seed)
    meanings = rng.normal(size=(count, width)) / width**0.5
    verdicts = np.random.default_rng(0).normal(size=(len(VERDICT_TEXTS), width)) / width**0.5
    texts = [" ".join(map(str, rng.integers(50, size=rng.integers(3, 9)))) for _ in range(count)]
    return pack(texts, meanings, verdicts)


def invented_pool(papers=40, seed=0, width=8):
    """Each paper has two comments of praise and five of criticism, which make ten pairs."""
    vectors = invented_vectors(7 * papers, seed, width)
    rows = [(p, 7 * p + a, 7 * p + b) for p in range(papers) for a in (0, 1) for b in range(2, 7)]
    names, first, second = np.transpose(rows)
    pool = Pool(
        vectors=vectors,
        first=first,
        second=second,
        aspects=[ASPECTS[paper % 3] for paper in names],
        sentiments=["positive"] * len(rows),
        papers=[f"p{paper}" for paper in names],
    )
    chances = expit(10 * vectors[second, 0] + 3 * vectors[first, 1] - 3)
    return pool, np.random.default_rng(seed).random(len(rows)) < chances


def bare_pool(papers, *, aspects=None, criticisms=None, prior=None):
    """A pool for selection alone. Unless `criticisms` says so, no two pairs share a comment."""
    size = len(papers)
    return Pool(
        vectors=invented_vectors(2 * size),
        first=range(size) if criticisms is None else criticisms,
        second=range(size, 2 * size),
        aspects=aspects or ["clarity"] * size,
        sentiments=["negative"] * size,
        papers=list(papers),
        prior=prior,
    )
