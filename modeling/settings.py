"""How a model is built and trained, and the named presets. No torch here."""

import math
from dataclasses import dataclass, replace

from modeling.errors import ModelError

STARTER = "starter"
ARCHITECTURES = ("mimlln", "multitask")
CONTEXTS = ("none", "heading", "neighbours")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What both kinds of model share.

    `base` is a Hugging Face encoder, by name or folder. It may also be a saved Lockhorn model's
    folder or `starter`: training then goes on from that model, and keeps its shape.
    """

    base: str
    epochs: int = 4
    batch_size: int = 16
    learning_rate: float = 5e-5  # The encoder's. Zero freezes it.
    head_learning_rate: float = 1e-3
    weight_decay: float = 0.01
    optimiser: str = "adamw"  # With warm-up and linear decay; "adam" keeps one rate throughout.
    dropout: float = 0.1
    max_length: int = 256  # Tokens read at once. Longer comments are read in pieces.
    adapter_rank: int = 0  # Above zero, train low-rank adapters in place of the encoder.
    patience: int = 3  # Epochs without a better score before stopping. Zero keeps the last epoch.
    seed: int = 0

    def __post_init__(self) -> None:
        self._at_least(1, "epochs", "batch_size")
        self._at_least(0, "learning_rate", "head_learning_rate", "weight_decay")
        self._at_least(0, "adapter_rank", "patience", "seed")
        self._at_least(48, "max_length")
        self._one_of(("adam", "adamw"), "optimiser")
        self._fraction("dropout")

    def _fraction(self, name: str) -> None:
        self._at_least(0, name)
        if (value := getattr(self, name)) >= 1:
            raise ModelError(f"The setting {name} must be below 1, not {value}.")

    def _at_least(self, least: int, *names: str) -> None:
        for name in names:
            if not least <= (value := getattr(self, name)) < math.inf:
                raise ModelError(f"The setting {name} must be at least {least}, not {value}.")

    def _one_of(self, choices: tuple[str, ...], name: str) -> None:
        if (value := getattr(self, name)) not in choices:
            raise ModelError(f"The setting {name} must be {' or '.join(choices)}, not {value!r}.")


@dataclass(frozen=True, kw_only=True)
class TaggerSettings(Settings):
    """Settings of an aspect and sentiment tagger."""

    architecture: str = "mimlln"
    lstm_layers: int = 0  # Depth of MIMLLN's Bi-LSTM. Zero leaves out both of its LSTMs.
    context: str = "heading"  # What the encoder reads beside the sentence.

    def __post_init__(self) -> None:
        super().__post_init__()
        self._one_of(ARCHITECTURES, "architecture")
        self._one_of(CONTEXTS, "context")
        self._at_least(0, "lstm_layers")


@dataclass(frozen=True, kw_only=True)
class ClassifierSettings(Settings):
    """Settings of a cross-encoder for pairs."""

    show_aspect: bool = True  # Whether the model is told the pair's aspect.
    fast_share: float = 0  # The fast learner's share of the answer. It takes no part in training.
    fast_lead: float = 0  # How far the network's logit may exceed that learner's. Zero: no limit.

    def __post_init__(self) -> None:
        super().__post_init__()
        self._fraction("fast_share")
        self._at_least(0, "fast_lead")


_PAPER_TAGGER = TaggerSettings(
    base="google-bert/bert-base-uncased",
    epochs=15,
    # Appendix C's one rate would wreck a transformer, so the encoder serves as fixed embeddings.
    learning_rate=0,
    head_learning_rate=1e-3,
    weight_decay=1e-3,
    optimiser="adam",
    dropout=0.5,
    lstm_layers=3,
    context="none",
    patience=15,
)

TAGGER_PRESETS = {
    "study": TaggerSettings(base=STARTER, epochs=4, learning_rate=2e-4, head_learning_rate=2e-4),
    "paper": _PAPER_TAGGER,
    "multitask": replace(_PAPER_TAGGER, architecture="multitask", lstm_layers=0),
    "full": TaggerSettings(base="FacebookAI/roberta-base", epochs=8, learning_rate=3e-5),
}

CLASSIFIER_PRESETS = {
    "study": ClassifierSettings(
        base=STARTER, epochs=3, learning_rate=2e-4, head_learning_rate=2e-4
    ),
    "paper": ClassifierSettings(
        base="FacebookAI/roberta-large",
        epochs=10,
        learning_rate=1e-5,
        head_learning_rate=1e-5,
        weight_decay=0,
        optimiser="adam",
        max_length=280,
        show_aspect=False,
    ),
    "full": ClassifierSettings(
        base="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", learning_rate=3e-5
    ),
}
