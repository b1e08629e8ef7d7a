"""A trained cross-encoder: how likely two comments are to contradict, and how severely."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corpus.records import Pair
from modeling.cards import CLASSIFIER, Card, read_card, starter_folder
from modeling.contradiction._blend import Blend
from modeling.contradiction._reading import PairHead, read_logits
from modeling.contradiction._severity import severities
from modeling.device import choose_device, describe_device
from modeling.neural.batching import Progress
from modeling.neural.calibration import saved_calibration
from modeling.neural.network import Network
from modeling.neural.storage import load_network, saved_settings
from modeling.settings import ClassifierSettings


@dataclass(frozen=True, slots=True)
class Verdict:
    """`label` is c from the threshold up, else n. `severity` supposes a contradiction."""

    probability: float
    label: str
    severity: str


class Classifier:
    """Get one from `load_classifier`. It reads a pair's comments, sentiments and aspect."""

    def __init__(self, network: Network, card: Card, *, exact: bool = True) -> None:
        self.card = card
        self.device_name = describe_device(network.device)
        self._network = network
        self._settings = saved_settings(card, ClassifierSettings)
        self._calibration = saved_calibration(card, "contradiction")
        self.threshold = self._calibration.threshold
        self._blend = None
        if self._settings.fast_share:
            alone = saved_calibration(card, "network")
            self._blend = Blend(self._settings, alone, device=network.device, exact=exact)

    def predict(self, pairs: Sequence[Pair], *, progress: Progress | None = None) -> list[Verdict]:
        """A verdict for each pair, the same whichever of its comments comes first."""
        logits = read_logits(self._network, pairs, self._settings, progress)
        if self._blend:
            logits = self._blend.apply(logits, pairs)
        levels = severities(logits, self._calibration, self.card.calibration["severity"])
        return [
            Verdict(probability, "c" if probability >= self.threshold else "n", level)
            for probability, level in zip(
                self._calibration.apply(logits[:, 0]).tolist(), levels, strict=True
            )
        ]

    def ceilings(self, pairs: Sequence[Pair]) -> np.ndarray:
        """The highest probability that `predict` could give each pair, for far less work.

        Only a classifier with a `fast_lead` can promise less than 1.
        """
        if not (self._blend and self._settings.fast_lead):
            return np.ones(len(pairs))
        return self._calibration.apply(self._blend.ceilings(pairs))

    def probabilities(
        self, pairs: Sequence[Pair], *, progress: Progress | None = None
    ) -> np.ndarray:
        """Each pair's calibrated probability of contradiction."""
        return np.array([verdict.probability for verdict in self.predict(pairs, progress=progress)])


def load_classifier(
    folder: str | Path | None = None, *, device: str | None = None, exact: bool = False
) -> Classifier:
    """Load a saved classifier, or the starter. `exact` computes in float32, which is slower."""
    path = starter_folder(CLASSIFIER) if folder is None else Path(folder)
    card = read_card(path, kind=CLASSIFIER)
    device = choose_device(device)
    network = load_network(path, saved_settings(card, ClassifierSettings), PairHead)
    network.prepare_inference(device, exact=exact)
    return Classifier(network, card, exact=exact)
