"""From a network's logits to probabilities and decisions, fitted on validation data."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from modeling.cards import Card
from modeling.errors import ModelUnavailableError
from modeling.metrics import average_precision

# How many examples' worth of pull keeps a fit on little data near the network's own answer.
_PRIOR = 2.0


@dataclass(frozen=True, slots=True)
class Calibration:
    """Platt scaling, and the probability from which the answer is yes."""

    slope: float = 1.0
    intercept: float = 0.0
    threshold: float = 0.5

    def apply(self, logits: np.ndarray) -> np.ndarray:
        """Calibrated probabilities."""
        return np.asarray(expit(self.slope * logits.astype(float) + self.intercept))


def calibrate(logits: np.ndarray, truth: np.ndarray, *, macro: bool) -> Calibration:
    """Fit the scaling, and the threshold with the best F1: both classes' mean if `macro`."""
    if truth.all() or not truth.any():
        return Calibration()
    logits = logits.astype(float)

    def loss(parameters: np.ndarray) -> float:
        scaled = parameters[0] * logits + parameters[1]
        pull = _PRIOR * ((parameters[0] - 1) ** 2 + parameters[1] ** 2) / 2
        return float(np.sum(np.logaddexp(0, scaled) - truth * scaled) + pull)

    # A positive slope keeps the network's ranking.
    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(0.05, 20), (None, None)]).x
    probabilities = Calibration(slope, intercept).apply(logits)
    return Calibration(float(slope), float(intercept), _best_threshold(probabilities, macro))


def saved_calibration(card: Card, output: str) -> Calibration:
    """One output's calibration, from a card."""
    try:
        return Calibration(**{name: float(v) for name, v in card.calibration[output].items()})
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        message = f"The {card.kind}'s card is damaged: it has no usable calibration for {output}."
        raise ModelUnavailableError(message) from error


def mean_average_precision(logits: np.ndarray, truth: np.ndarray) -> float:
    """Over the columns that have a true row. Early stopping uses it: it needs no threshold."""
    scores = [average_precision(truth[:, i], logits[:, i]) for i in range(truth.shape[1])]
    return float(np.mean([score for score in scores if score is not None]))


def _best_threshold(probabilities: np.ndarray, macro: bool) -> float:
    # F1 is counted with the calibrated probabilities in place of the labels. On a few hundred
    # labels its own peak is mostly luck, and does not carry over to other papers.
    def f1(truth: np.ndarray, found: np.ndarray) -> float:
        return float(2 * truth[found].sum() / max(truth.sum() + found.sum(), 1e-9))

    def score(threshold: float) -> tuple[float, float]:
        found = probabilities >= threshold
        both = f1(probabilities, found) + (f1(1 - probabilities, ~found) if macro else 0)
        return both, -abs(threshold - 0.5)

    return max((step / 100 for step in range(5, 96)), key=score)
