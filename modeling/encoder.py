"""Sentence vectors from a frozen transformer: the fast learner's features."""

import hashlib
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch

from modeling.batching import Batch, Progress, mean_pool, run_batches
from modeling.device import choose_device, describe_device
from modeling.pieces import MARGIN, split_texts, tokenise
from modeling.pretrained import load_pretrained, token_limit

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class Encoder:
    """Any Hugging Face encoder, by name or folder. `device_name` says in words where it runs."""

    def __init__(self, name_or_folder: str = DEFAULT_ENCODER, *, device: str | None = None) -> None:
        self._device = choose_device(device)
        self.device_name = describe_device(self._device)
        self._tokenizer, self._model = load_pretrained(name_or_folder)
        self._model.to(self._device)
        self._limit = token_limit(self._tokenizer, self._model, 256) - MARGIN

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
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        parts = [
            (rows[text], text[start:end])
            for text, spans in zip(
                rows, split_texts(self._tokenizer, list(rows), self._limit), strict=True
            )
            for start, end in spans
        ]
        pieces = tokenise(self._tokenizer, [part for _, part in parts])
        means = run_batches(
            self._forward,
            pieces,
            pad_id=self._tokenizer.pad_token_id or 0,
            device=self._device,
            progress=progress,
        )
        vectors = np.zeros((len(rows), self._model.config.hidden_size), dtype=np.float32)
        for (row, _), piece, mean in zip(parts, pieces, means, strict=True):
            vectors[row] += mean * len(piece["input_ids"])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
        return vectors[[rows[text] for text in texts]]

    def _forward(self, batch: Batch) -> torch.Tensor:
        with torch.autocast("cuda", torch.float16, enabled=self._device.startswith("cuda")):
            return mean_pool(self._model(**batch).last_hidden_state, batch["attention_mask"])
