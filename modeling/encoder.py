"""Sentence vectors from a frozen transformer: the fast learner's features."""

import hashlib
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from modeling.device import choose_device, describe_device
from modeling.neural.batching import Progress, move
from modeling.neural.embedding import embed
from modeling.neural.pretrained import load_pretrained

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class Encoder:
    """Any Hugging Face encoder, by name or folder. `device_name` says in words where it runs."""

    def __init__(self, name_or_folder: str = DEFAULT_ENCODER, *, device: str | None = None) -> None:
        self._device = choose_device(device)
        self.device_name = describe_device(self._device)
        self._tokenizer, self._model = load_pretrained(name_or_folder)
        move(self._model, self._device)

    @cached_property
    def key(self) -> str:
        """A name for caches. It follows the weights, not the model's name, folder or device."""
        digest = hashlib.sha256()
        for name, weight in sorted(self._model.named_parameters()):
            # A checkpoint without a pooler is given a random one, which `encode` does not use.
            if not name.startswith("pooler."):
                digest.update(weight.detach().cpu().contiguous().numpy())
        return digest.hexdigest()[:32]

    def encode(self, texts: Sequence[str], *, progress: Progress | None = None) -> np.ndarray:
        """Return a float32 row of length one for each text: the mean over all its tokens.

        `progress` is given the work done and the work in all, and may raise to stop.
        """
        return embed(self._tokenizer, self._model, texts, device=self._device, progress=progress)
