"""Zero-shot natural language inference, with entailment and neutral merged."""

from collections.abc import Sequence

import numpy as np
import torch

from corpus.records import Pair
from modeling.contradiction._labels import ordered_comments
from modeling.contradiction._reading import split_into_pieces
from modeling.device import choose_device, describe_device
from modeling.errors import ModelError
from modeling.neural.batching import Batch, Progress, move, run_batches
from modeling.neural.pretrained import load_pretrained, token_limit
from modeling.neural.speedups import trim_relative_positions


class ZeroShotNli:
    """Any Hugging Face NLI model, by name or folder, as it was published."""

    threshold = 0.5

    def __init__(self, name_or_folder: str, *, device: str | None = None) -> None:
        self._device = choose_device(device)
        self.device_name = describe_device(self._device)
        self._tokenizer, self._model = load_pretrained(
            name_or_folder, "AutoModelForSequenceClassification"
        )
        labels = self._model.config.id2label
        found = [i for i, label in labels.items() if label.lower().startswith("contradict")]
        if not found:
            raise ModelError(
                f"{name_or_folder} is not an NLI model: none of its labels "
                f"({', '.join(labels.values())}) is contradiction."
            )
        self._contradiction = int(found[0])
        trim_relative_positions(self._model)
        move(self._model, self._device)

    def probabilities(
        self, pairs: Sequence[Pair], *, progress: Progress | None = None
    ) -> np.ndarray:
        """The probability of contradiction, averaged over both choices of premise."""
        comments = [ordered_comments(pair) for pair in pairs]
        questions = [way for a, b in comments for way in (("", a, b), ("", b, a))]
        limit = token_limit(self._tokenizer, self._model, 512)
        pieces = split_into_pieces(self._tokenizer, limit, questions)
        flat = [piece for own in pieces for piece in own]
        outputs = iter(
            run_batches(
                self._forward,
                flat,
                tokenizer=self._tokenizer,
                device=self._device,
                progress=progress,
            )
        )
        highest = [max(float(next(outputs)) for _ in own) for own in pieces]
        return np.asarray(np.array(highest).reshape(-1, 2).mean(1))

    def _forward(self, batch: Batch) -> torch.Tensor:
        logits: torch.Tensor = self._model(**batch).logits
        return logits.softmax(-1)[:, self._contradiction]
