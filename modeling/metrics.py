"""The scores of the paper's Table 2, as fractions, with intervals over papers.

A paper's pairs share comments and are not independent, so the bootstrap draws whole papers.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, slots=True)
class Estimate:
    """A score and its 95% interval. Each is None where it is undefined."""

    value: float | None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, slots=True)
class PairScores:
    """Precision, recall and F1 are means over the two classes, contradiction and not."""

    pairs: int
    contradictions: int
    precision: Estimate
    recall: Estimate
    f1: Estimate
    accuracy: Estimate
    average_precision: Estimate


def pair_scores(
    truth: ArrayLike,
    probabilities: ArrayLike,
    papers: Sequence[object],
    *,
    threshold: float = 0.5,
    resamples: int = 1000,
) -> PairScores:
    """Score probabilities of contradiction. `papers` names each pair's paper."""
    actual, scores = np.asarray(truth, dtype=bool), np.asarray(probabilities, dtype=float)

    def measure(rows: np.ndarray) -> dict[str, float | None]:
        gold, found = actual[rows], scores[rows] >= threshold
        precision, recall, f1 = _macro_scores(gold, found) or (None, None, None)
        return {
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "accuracy": float(np.mean(gold == found)) if len(rows) else None,
            "average_precision": average_precision(gold, scores[rows]),
        }

    estimates = bootstrap(measure, papers, resamples=resamples)
    return PairScores(pairs=len(actual), contradictions=int(actual.sum()), **estimates)


def macro_f1(truth: ArrayLike, predicted: ArrayLike) -> float | None:
    """The mean of both classes' F1, or None unless the truth has both."""
    scores = _macro_scores(np.asarray(truth, dtype=bool), np.asarray(predicted, dtype=bool))
    return scores[2] if scores else None


def f1_score(truth: ArrayLike, predicted: ArrayLike) -> float | None:
    """The true class's F1, or None if it is neither present nor predicted."""
    gold, found = np.asarray(truth, dtype=bool), np.asarray(predicted, dtype=bool)
    total = gold.sum() + found.sum()
    return float(2 * (gold & found).sum() / total) if total else None


def average_precision(truth: ArrayLike, scores: ArrayLike) -> float | None:
    """The mean precision at each true row, tied scores taken together. None if no row is true."""
    gold, values = np.asarray(truth, dtype=bool), np.asarray(scores, dtype=float)
    if not gold.any():
        return None
    of_all, of_true = np.sort(-values), np.sort(-values[gold])
    hits = np.searchsorted(of_true, of_true, side="right")
    return float(np.mean(hits / np.searchsorted(of_all, of_true, side="right")))


def bootstrap(
    measure: Callable[[np.ndarray], Mapping[str, float | None]],
    papers: Sequence[object],
    *,
    resamples: int = 1000,
) -> dict[str, Estimate]:
    """Give each score that `measure` takes of some row numbers a percentile interval.

    The draws are seeded. One paper gives no interval, nor does a score that is undefined in
    half of the draws.
    """
    by_paper: dict[object, list[int]] = {}
    for row, paper in enumerate(papers):
        by_paper.setdefault(paper, []).append(row)
    groups = [np.array(rows) for rows in by_paper.values()]
    random = np.random.default_rng(0)
    draws = [
        measure(np.concatenate([groups[i] for i in random.integers(len(groups), size=len(groups))]))
        for _ in range(resamples if len(groups) > 1 else 0)
    ]
    estimates = {}
    for name, value in measure(np.arange(len(papers))).items():
        values = [score for draw in draws if (score := draw[name]) is not None]
        if value is None or 2 * len(values) <= len(draws):
            estimates[name] = Estimate(value)
        else:
            low, high = np.percentile(values, [2.5, 97.5])
            estimates[name] = Estimate(value, float(low), float(high))
    return estimates


def _macro_scores(gold: np.ndarray, found: np.ndarray) -> tuple[float, float, float] | None:
    if gold.all() or not gold.any():
        return None
    hits = np.array([(gold & found).sum(), (~gold & ~found).sum()])
    present = np.array([gold.sum(), (~gold).sum()])
    predicted = np.array([found.sum(), (~found).sum()])
    # A class that is never predicted has a precision of zero, as in scikit-learn.
    return (
        float(np.mean(hits / predicted.clip(min=1))),
        float(np.mean(hits / present)),
        float(np.mean(2 * hits / (present + predicted))),
    )
