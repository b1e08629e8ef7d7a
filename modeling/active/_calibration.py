"""How far probabilities can be believed, and what they say of the pairs still unlabelled.

Both need labels from the random slice: pairs that a model chose, or trained on, would mislead.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit, logit

from modeling.active._pool import Floats
from modeling.agreement import Estimate

FEWEST_PAPERS = 5
DRAWS = 2000
# Before any label, a recalibration's intercept is near 0 and its slope near 1, within these.
_USUAL, _SPREADS = np.array([0.0, 1.0]), np.array([2.0, 0.5])


@dataclass(frozen=True, slots=True)
class Bin:
    """Of `n` pairs scored from `low` to `high`: their mean score, and the share that were C."""

    low: float
    high: float
    n: int
    predicted: float
    observed: float


def calibration_bins(truth: ArrayLike, probabilities: ArrayLike, *, bins: int = 10) -> list[Bin]:
    """Bins of equal width, without the empty ones. `truth` is true for a contradiction."""
    actual, scores = np.asarray(truth, np.float64), np.asarray(probabilities, np.float64)
    places = np.minimum((scores * bins).astype(int), bins - 1)
    return [
        Bin(
            low=place / bins,
            high=(place + 1) / bins,
            n=int(np.sum(places == place)),
            predicted=float(scores[places == place].mean()),
            observed=float(actual[places == place].mean()),
        )
        for place in np.unique(places).tolist()
    ]


def estimate_remaining(
    unlabelled: ArrayLike,
    *,
    truth: ArrayLike,
    probabilities: ArrayLike,
    papers: Sequence[Hashable],
) -> Estimate:
    """How many contradictions lie among the pairs whose probabilities are `unlabelled`.

    `truth`, `probabilities` and `papers` describe the random slice's labelled pairs, scored by the
    same model. The model is recalibrated on them. The 95% interval allows for doubt about that
    recalibration, for chance in the remaining pairs, and for a paper's pairs being alike.
    """
    remaining = np.asarray(unlabelled, np.float64)
    numbers = {paper: number for number, paper in enumerate(dict.fromkeys(papers))}
    if not len(remaining):
        return Estimate(0.0, 0.0, 0.0, 0)
    if len(numbers) < FEWEST_PAPERS:
        reason = (
            f"An estimate needs labels from {FEWEST_PAPERS} papers of the random slice, "
            f"which has {len(numbers)} so far."
        )
        return Estimate(None, None, None, len(remaining), reason)

    actual, inputs = np.asarray(truth, np.float64), _inputs(np.asarray(probabilities, np.float64))
    line = _recalibrate(inputs, actual)
    fitted = expit(inputs @ line)
    variances = fitted * (1 - fitted)
    surprises = np.bincount([numbers[paper] for paper in papers], actual - fitted)
    clustering = max(1.0, surprises @ surprises / variances.sum() / (1 - 2 / len(numbers)))
    covariance = np.linalg.inv((inputs.T * variances) @ inputs / clustering + np.diag(_SPREADS**-2))

    random = np.random.default_rng(0)
    # Student's tails, since `clustering` was itself estimated from these few papers.
    tails = np.sqrt((len(numbers) - 1) / random.chisquare(len(numbers) - 1, DRAWS))
    lines = line + tails[:, None] * random.multivariate_normal([0, 0], covariance, DRAWS)
    levels, counts = np.unique(_inputs(remaining)[:, 1].round(1), return_counts=True)
    chances = expit(lines[:, :1] + lines[:, 1:] * levels)
    noise = np.sqrt(clustering * (chances * (1 - chances)) @ counts)
    totals = (chances @ counts + noise * random.standard_normal(DRAWS)).clip(0, len(remaining))
    value = float(expit(_inputs(remaining) @ line).sum())
    low, high = np.quantile(totals, [0.025, 0.975])
    return Estimate(value, float(np.floor(low)), float(np.ceil(high)), len(remaining))


def _inputs(probabilities: Floats) -> Floats:
    logits = logit(probabilities.clip(1e-4, 1 - 1e-4))
    return np.column_stack([np.ones(len(logits)), logits])


def _recalibrate(inputs: Floats, actual: Floats) -> Floats:
    """Platt scaling, held weakly to no change so that it is defined with one class."""

    def loss(line: Floats) -> tuple[float, Floats]:
        logits, away = inputs @ line, (line - _USUAL) / _SPREADS
        value = np.sum(np.logaddexp(0, logits) - actual * logits) + away @ away / 2
        return float(value), (expit(logits) - actual) @ inputs + away / _SPREADS

    return np.asarray(minimize(loss, _USUAL, jac=True).x)
