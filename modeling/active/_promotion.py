"""Whether a newly trained model replaces the one in use."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from modeling.metrics import average_precision

FEWEST_OF_EACH = 5


@dataclass(frozen=True, slots=True)
class Promotion:
    """The verdict, its reason for the admin, and each model's average precision where known."""

    promote: bool
    reason: str
    challenger: float | None = None
    incumbent: float | None = None


def judge_promotion(
    truth: ArrayLike, *, challenger: ArrayLike, incumbent: ArrayLike | None
) -> Promotion:
    """Promote a model that ranks the validation papers' labelled pairs no worse than the old one.

    `challenger` and `incumbent` are the two models' probabilities for those same pairs. Average
    precision decides, because the queue uses the ranking and no threshold.
    """
    actual, new = np.asarray(truth, bool), np.asarray(challenger, np.float64)
    old = new if incumbent is None else np.asarray(incumbent, np.float64)
    if not len(actual) == len(new) == len(old):
        raise ValueError("Both models must score every validation pair.")
    if not np.isfinite(new).all():
        return Promotion(False, "The new model gave scores that are not numbers.")
    if incumbent is None:
        return Promotion(True, "There was no model before it.", average_precision(actual, new))
    if min(actual.sum(), (~actual).sum()) < FEWEST_OF_EACH:
        return Promotion(
            False,
            f"Comparing models takes {FEWEST_OF_EACH} C and {FEWEST_OF_EACH} N labels on the "
            f"validation papers, which have {actual.sum()} and {(~actual).sum()}.",
        )
    after, before = (average_precision(actual, scores) or 0.0 for scores in (new, old))
    verdict = "no worse" if after >= before else "worse"
    reason = (
        f"It is {verdict} on {len(actual):,} validation pairs: "
        f"average precision {100 * after:.1f} against {100 * before:.1f}."
    )
    return Promotion(after >= before, reason, after, before)
