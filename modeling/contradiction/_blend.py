"""The fast learner's say in a classifier. It errs on other pairs than a cross-encoder does."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logit

from corpus.records import Pair
from modeling.active import Pool, load_features
from modeling.contradiction._labels import ordered_comments
from modeling.errors import ModelUnavailableError
from modeling.neural.calibration import Calibration


class Blend:
    """`network` calibrates the cross-encoder alone, so that `share` weighs like with like."""

    def __init__(self, share: float, network: Calibration, *, device: str) -> None:
        self._share, self._network = share, network
        self._features = load_features(device=device)
        if (learner := self._features.starter) is None:
            raise ModelUnavailableError(
                "This classifier needs the fast learner's starter, and none fits the encoder on "
                "this machine. Rebuild it with `python -m modeling.active`."
            )
        self._learner = learner

    def apply(self, logits: np.ndarray, pairs: Sequence[Pair]) -> np.ndarray:
        """The cross-encoder's logits, with the one for contradiction blended."""
        if not pairs:
            return logits
        pool = Pool.of_pairs(list(map(_praise_first, pairs)), self._features.encode)
        fast = logit(self._learner.probabilities(pool).clip(1e-6, 1 - 1e-6))
        own = self._network.slope * logits[:, 0] + self._network.intercept
        return np.column_stack([own + self._share * (fast - own), logits[:, 1:]])


def _praise_first(pair: Pair) -> Pair:
    praise, criticism = ordered_comments(pair)
    return replace(pair, hypothesis=praise, premise=criticism, s1="positive", s2="negative")
