"""What the fast learner knows of a comment: one vector, computed once and cached under a key."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from corpus.pairing import normalise
from modeling.active._learner import Learner
from modeling.active._vectors import LAYOUT, VERDICT_TEXTS, Vectors, pack

STARTERS = Path(__file__).parent / "starters"


class Features:
    """`key` changes whenever the vectors would. `device_name` says where the encoder runs."""

    def __init__(self, name: str | None, device: str | None = None, *, exact: bool = True) -> None:
        # Late, so that working on cached vectors never pays for importing torch.
        from modeling.encoder import DEFAULT_ENCODER, Encoder

        self._encoder = Encoder(name or DEFAULT_ENCODER, device=device, exact=exact)
        self.key: str = f"{self._encoder.key[:24]}-{LAYOUT}"
        self.device_name: str = self._encoder.device_name

    @cached_property
    def starter(self) -> Learner | None:
        """The shipped learner for exactly these vectors, if there is one."""
        path = STARTERS / f"{self.key}.safetensors"
        return Learner.from_bytes(path.read_bytes()) if path.exists() else None

    def encode(
        self, texts: Sequence[str], *, progress: Callable[[int, int], None] | None = None
    ) -> Vectors:
        """A float32 row for each text. `progress` is given the work done and the work in all."""
        texts = [normalise(text) for text in texts]
        return pack(texts, self._encoder.encode(texts, progress=progress), self._verdicts)

    @cached_property
    def _verdicts(self) -> Vectors:
        return self._encoder.encode(VERDICT_TEXTS)


def load_features(
    name: str | None = None, *, device: str | None = None, exact: bool = True
) -> Features:
    """The default features, or those of any Hugging Face encoder, by name or folder.

    Unless `exact`, a CPU computes them in int8: near enough to score with, but not to cache.
    """
    return Features(name, device, exact=exact)
