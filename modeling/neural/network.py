"""An encoder with a head, ready to be trained or run."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from modeling.neural.adapters import add_adapters, merge_adapters
from modeling.neural.batching import Batch, Progress, computing_in, move, run_batches
from modeling.neural.pieces import Piece
from modeling.neural.pretrained import load_pretrained, token_limit
from modeling.neural.speedups import trim_relative_positions, use_int8
from modeling.neural.unpadded import UnpaddedDeberta, can_unpad
from modeling.settings import Settings

# A piece may mark the tokens that the head should look at. The encoder sees them all.
FOCUS = "focus"


class Network(nn.Module):
    """`make_head` is given the encoder's width. A head maps token vectors and a mask to logits."""

    def __init__(
        self, source: str, settings: Settings, make_head: Callable[[int], nn.Module]
    ) -> None:
        super().__init__()
        self.tokenizer, self.encoder = load_pretrained(source)
        self.limit = token_limit(self.tokenizer, self.encoder, settings.max_length)
        self.device = "cpu"
        trim_relative_positions(self.encoder)
        torch.manual_seed(settings.seed)
        self.head = make_head(self.encoder.config.hidden_size)
        if settings.adapter_rank:
            add_adapters(self.encoder, settings.adapter_rank)
        elif not settings.learning_rate:
            self.encoder.requires_grad_(False)
        self.has_own_encoder = bool(settings.learning_rate and not settings.adapter_rank)
        self._precision: torch.dtype | None = None
        self._unpadded: UnpaddedDeberta | None = None

    def forward(self, batch: Batch) -> torch.Tensor:
        inputs = {name: values for name, values in batch.items() if name != FOCUS}
        if self._unpadded:
            states = self._unpadded(batch["input_ids"], batch["attention_mask"])
        else:
            with computing_in(self._precision):
                states = self.encoder(**inputs).last_hidden_state
        logits: torch.Tensor = self.head(states.float(), batch.get(FOCUS, batch["attention_mask"]))
        return logits

    def prepare_training(self, device: str) -> str:
        """Move to the device, and name the precision in which the encoder will compute there."""
        if device.startswith("cuda"):
            has_bfloat = torch.cuda.get_device_capability(device)[0] >= 8
            self._precision = torch.bfloat16 if has_bfloat else torch.float16
        self.device = device
        move(self, device)
        return str(self._precision or torch.float32).removeprefix("torch.")

    def prepare_inference(self, device: str, *, exact: bool) -> None:
        """Move to the device for good. Unless `exact`, use int8 on a CPU and float16 on CUDA."""
        merge_adapters(self.encoder)
        self.device = device
        move(self.requires_grad_(False).eval(), device)
        self._precision = torch.float16 if device.startswith("cuda") and not exact else None
        if device == "cpu" and can_unpad(self.encoder):
            self._unpadded = UnpaddedDeberta(self.encoder)
        if device == "cpu" and not exact:
            use_int8(self.encoder)

    def run(self, pieces: Sequence[Piece], progress: Progress | None = None) -> list[np.ndarray]:
        """The head's output for each piece."""
        self.eval()
        return run_batches(
            self,
            pieces,
            tokenizer=self.tokenizer,
            device=self.device,
            progress=progress,
            skips_padding=self._unpadded is not None,
        )

    def learned(self) -> dict[str, Any]:
        """The weights that training changes, by name."""
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}
