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
from modeling.settings import ClassifierSettings

# The fast learner averages over a comment, so it cannot rule out a verdict within a longer one.
_MOST_WORDS = 60
_MOST_REMEMBERED = 4096


class Blend:
    """`network` calibrates the cross-encoder alone, so that the share weighs like with like."""

    def __init__(
        self, settings: ClassifierSettings, network: Calibration, *, device: str, exact: bool = True
    ) -> None:
        self._share, self._lead = settings.fast_share, settings.fast_lead or np.inf
        self._network = network
        self._features = load_features(device=device, exact=exact)
        self._vectors: dict[str, np.ndarray] = {}
        if (learner := self._features.starter) is None:
            raise ModelUnavailableError(
                "This classifier needs the fast learner's starter, and none fits the encoder on "
                "this machine. Rebuild it with `python -m modeling.active`."
            )
        self._learner = learner

    def apply(self, logits: np.ndarray, pairs: Sequence[Pair]) -> np.ndarray:
        """The cross-encoder's logits, with the one for contradiction blended."""
        own = self._network.slope * logits[:, 0] + self._network.intercept
        return np.column_stack([self._blended(own, pairs), logits[:, 1:]])

    def ceilings(self, pairs: Sequence[Pair]) -> np.ndarray:
        """The highest logit that `apply` can give each pair, whatever the cross-encoder says."""
        return self._blended(np.full(len(pairs), np.inf), pairs)

    def _blended(self, own: np.ndarray, pairs: Sequence[Pair]) -> np.ndarray:
        if not pairs:
            return own
        pool = Pool.of_pairs(list(map(_praise_first, pairs)), self._encode)
        fast = logit(self._learner.probabilities(pool).clip(1e-6, 1 - 1e-6))
        leads = [np.inf if _is_long(pair) else self._lead for pair in pairs]
        return np.asarray(fast + (1 - self._share) * np.minimum(own - fast, leads))

    def _encode(self, texts: list[str]) -> np.ndarray:
        """A comment is in many pairs, and is asked for by `ceilings` and then by `apply`."""
        known = self._vectors
        if new := [text for text in texts if text not in known]:
            known = known | dict(zip(new, self._features.encode(new), strict=True))
            self._vectors = known if len(known) <= _MOST_REMEMBERED else {}
        return np.array([known[text] for text in texts])


def _is_long(pair: Pair) -> bool:
    return any(len(text.split()) > _MOST_WORDS for text in (pair.hypothesis, pair.premise))


def _praise_first(pair: Pair) -> Pair:
    praise, criticism = ordered_comments(pair)
    return replace(pair, hypothesis=praise, premise=criticism, s1="positive", s2="negative")
