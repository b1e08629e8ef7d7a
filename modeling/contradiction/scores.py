"""Table 2's scores for labelled pairs, overall and by aspect. No torch here."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from corpus.records import ASPECTS, Pair
from modeling.metrics import pair_scores


def contradiction_scores(
    pairs: Sequence[Pair], probabilities: ArrayLike, *, threshold: float, resamples: int = 1000
) -> dict[str, Any]:
    """`metrics.PairScores` as JSON values, for `all` and each aspect that has a c or n label."""
    scores = {}
    for aspect in ("all", *ASPECTS):
        rows = [
            row
            for row, pair in enumerate(pairs)
            if pair.label in ("c", "n") and aspect in ("all", pair.aspect)
        ]
        if rows or aspect == "all":
            scores[aspect] = asdict(
                pair_scores(
                    [pairs[row].label == "c" for row in rows],
                    np.asarray(probabilities)[rows],
                    [pairs[row].paper_id for row in rows],
                    threshold=threshold,
                    resamples=resamples,
                )
            )
    return scores
