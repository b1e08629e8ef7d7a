"""What the fast learner knows of a comment: one vector, computed once and cached under a key."""

from collections.abc import Callable, Sequence

from modeling.active._learner import Learner
from modeling.active._pool import Vectors


class Features:
    """`key` changes whenever the vectors would. `starter` is a learner to start from, if any."""

    def __init__(self, name: str | None) -> None:
        from modeling.encoder import Encoder

        self._encoder = Encoder(name) if name else Encoder()
        self.key: str = self._encoder.key
        self.device_name: str = self._encoder.device_name
        self.starter: Learner | None = None

    def encode(
        self, texts: Sequence[str], *, progress: Callable[[int, int], None] | None = None
    ) -> Vectors:
        """A float32 row for each text. `progress` is given the work done and the work in all."""
        return self._encoder.encode(texts, progress=progress)


def load_features(name: str | None = None) -> Features:
    """The default features, or those of any Hugging Face encoder, by name or folder."""
    return Features(name)
