"""One step of gradient descent, in as many parts as the device's memory needs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from modeling.errors import ModelError
from modeling.neural.batching import is_out_of_memory, pad
from modeling.neural.network import Network
from modeling.neural.pieces import Piece
from modeling.settings import Settings


@dataclass(frozen=True, slots=True)
class Example:
    """A text's pieces, the probability that each output should give, and each one's weight.

    An output's logit is the highest that any piece gives it.
    """

    pieces: list[Piece]
    targets: np.ndarray
    weights: np.ndarray


class Stepper:
    """Holds the optimiser. `part_size` is how many examples the device takes at once."""

    def __init__(self, network: Network, settings: Settings, *, precision: str, steps: int) -> None:
        self._network, self._settings, self._steps = network, settings, steps
        self._weights = list(network.learned().values())
        self._rates = (settings.head_learning_rate, settings.learning_rate)
        groups = [
            {"params": [weight for weight in part.parameters() if weight.requires_grad]}
            for part in (network.head, network.encoder)
        ]
        kind = torch.optim.Adam if settings.optimiser == "adam" else torch.optim.AdamW
        fused = network.device.startswith("cuda")
        self.optimiser = kind(groups, weight_decay=settings.weight_decay, fused=fused)
        self._scaler = torch.amp.GradScaler(enabled=precision == "float16")
        self.part_size = settings.batch_size
        self.dropped_steps = 0

    def step(self, batch: Sequence[Example], number: int) -> float:
        """Learn from a batch, and return its loss."""
        self._network.train()
        self._network.encoder.train(self._settings.learning_rate > 0)
        while (loss := self._gradients(batch)) is None:
            if self.part_size == 1:
                raise ModelError(
                    "The device has too little free memory for even one example. Choose a smaller "
                    "base model, adapters or a lower max_length, or set LOCKHORN_DEVICE=cpu."
                )
            self.part_size = max(min(self.part_size, len(batch)) // 2, 1)
            torch.cuda.empty_cache()
        if not np.isfinite(loss):
            raise ModelError("Training diverged. Try a lower learning rate.")
        for group, rate in zip(self.optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * self._schedule(number)
        self._scaler.unscale_(self.optimiser)
        try:
            # One overflow in half precision would spoil every weight, so that batch is dropped.
            if nn.utils.clip_grad_norm_(self._weights, 1.0).isfinite():
                self._scaler.step(self.optimiser)
            else:
                self.dropped_steps += 1
        except torch.OutOfMemoryError as error:
            raise ModelError(
                "The device has too little free memory to train all of this model's weights. "
                "Choose a smaller base model or adapters."
            ) from error
        self._scaler.update()
        return loss

    def _schedule(self, number: int) -> float:
        if self._settings.optimiser == "adam":
            return 1.0
        warm_up = max(self._steps // 15, 1)
        return min((number + 1) / warm_up, (self._steps - number) / max(self._steps - warm_up, 1))

    def _gradients(self, batch: Sequence[Example]) -> float | None:
        """The batch's loss, or None if memory ran out."""
        self.optimiser.zero_grad()
        total = 0.0
        try:
            for start in range(0, len(batch), self.part_size):
                loss = self._loss(batch[start : start + self.part_size]) / len(batch)
                self._scaler.scale(loss).backward()
                total += loss.item()
        except RuntimeError as error:
            if is_out_of_memory(error):
                return None
            raise
        return total

    def _loss(self, part: Sequence[Example]) -> torch.Tensor:
        network = self._network
        pieces = [piece for example in part for piece in example.pieces]
        outputs = network(pad(pieces, tokenizer=network.tokenizer, device=network.device))
        logits = outputs[:, : len(part[0].targets)]
        if len(pieces) > len(part):
            by_example = logits.split([len(example.pieces) for example in part])
            logits = torch.stack([rows.amax(0) for rows in by_example])
        targets = torch.from_numpy(np.stack([example.targets for example in part])).to(logits)
        weights = torch.from_numpy(np.stack([example.weights for example in part])).to(logits)
        return nn.functional.binary_cross_entropy_with_logits(
            logits, targets, weights, reduction="sum"
        )
