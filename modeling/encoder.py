"""Sentence vectors from a frozen transformer: the fast learner's features."""

import hashlib
from collections.abc import Sequence

import numpy as np
from torch import nn

from modeling.device import choose_device, describe_device
from modeling.neural.batching import Progress, move
from modeling.neural.embedding import embed
from modeling.neural.pretrained import load_pretrained
from modeling.neural.speedups import use_int8

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class Encoder:
    """Any Hugging Face encoder, by name or folder. Unless `exact`, a CPU computes in int8.

    `device_name` says in words where it runs. `key` is a name for caches: it follows the weights,
    not the model's name, folder or device.
    """

    def __init__(
        self,
        name_or_folder: str = DEFAULT_ENCODER,
        *,
        device: str | None = None,
        exact: bool = True,
    ) -> None:
        self._device = choose_device(device)
        self.device_name = describe_device(self._device)
        self._tokenizer, self._model = load_pretrained(name_or_folder)
        self.key = _digest(self._model)
        move(self._model, self._device)
        if self._device == "cpu" and not exact:
            use_int8(self._model)

    def encode(self, texts: Sequence[str], *, progress: Progress | None = None) -> np.ndarray:
        """Return a float32 row of length one for each text: the mean over all its tokens.

        `progress` is given the work done and the work in all, and may raise to stop.
        """
        return embed(self._tokenizer, self._model, texts, device=self._device, progress=progress)


def _digest(model: nn.Module) -> str:
    digest = hashlib.sha256()
    for name, weight in sorted(model.named_parameters()):
        # A checkpoint without a pooler is given a random one, which `encode` does not use.
        if not name.startswith("pooler."):
            digest.update(weight.detach().contiguous().numpy().data)
    return digest.hexdigest()[:32]
