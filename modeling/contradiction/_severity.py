"""Severity: a score from a classifier's logits, cut into low, medium and high."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import expit

from corpus.records import SEVERITIES
from modeling.contradiction._labels import Labelled
from modeling.neural.calibration import Calibration

_FEWEST_SEVERITIES = 20


def fit_severity(
    train: Sequence[Labelled], logits: np.ndarray, calibration: Calibration
) -> dict[str, Any]:
    """Cut so that the flagged validation pairs get each level as often as the labels have it.

    Most labels are low, so the likeliest level would nearly always be low as well. With too few
    severities to learn from, the probabilities above the threshold are cut in three.
    """
    rated = [example for example in train if example.weights[1]]
    flagged = logits[calibration.apply(logits[:, 0]) >= calibration.threshold]
    if len(rated) < _FEWEST_SEVERITIES or not len(flagged):
        cuts = np.linspace(calibration.threshold, 1, 4)[1:3]
        return {"learned": False, "cuts": cuts.tolist()}
    shares = np.average(
        [example.targets[1:] for example in rated],
        weights=[example.weights[1] for example in rated],
        axis=0,
    )
    cuts = np.quantile(_expected_level(flagged, calibration), (1 - shares).clip(0, 1))
    return {"learned": True, "cuts": cuts.tolist()}


def severities(logits: np.ndarray, calibration: Calibration, fitted: dict[str, Any]) -> list[str]:
    """Each pair's severity, supposing that it is a contradiction."""
    if fitted["learned"]:
        scores = _expected_level(logits, calibration)
    else:
        scores = calibration.apply(logits[:, 0])
    return [SEVERITIES[level] for level in np.searchsorted(fitted["cuts"], scores)]


def _expected_level(logits: np.ndarray, calibration: Calibration) -> np.ndarray:
    # Severity is learned from contradictions alone, so on a doubtful pair it says little.
    return np.asarray(calibration.apply(logits[:, 0]) * expit(logits[:, 1:]).sum(1))
