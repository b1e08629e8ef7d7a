"""Ways to make an encoder quicker."""

import warnings
from typing import Any

import torch
from torch import nn

from modeling.neural.adapters import replace_layers


def trim_relative_positions(encoder: nn.Module) -> None:
    """Have DeBERTa project only the distances that occur in a batch. Its answers stay the same.

    As published, each layer projects all 512 distances, which costs more than a short text does.
    """
    for module in encoder.modules():
        if type(module).__name__ == "DisentangledSelfAttention" and hasattr(module, "pos_ebd_size"):
            module.register_forward_pre_hook(_trim, with_kwargs=True)


def _trim(layer: Any, arguments: Any, named: dict[str, Any]) -> tuple[Any, dict[str, Any]] | None:
    if not arguments or (table := named.get("rel_embeddings")) is None:
        return None
    middle = len(table) // 2
    layer.pos_ebd_size = reach = min(arguments[0].shape[1], middle)
    return arguments, named | {"rel_embeddings": table[middle - reach : middle + reach]}


class _Int8Linear(nn.Module):
    """Each token has its own scale. With torch's one scale for a batch, the answer for a text
    would depend on the texts beside it."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight = layer.weight.detach()
        # Seven bits, because AVX2 adds two products in 16 bits, which eight would overflow.
        scales = (weight.abs().amax(1) / 63).clamp(min=1e-12).double()
        zeros = torch.zeros(len(weight), dtype=torch.long)
        quantised = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(quantised, None)
        self._bias = torch.zeros(len(weight)) if layer.bias is None else layer.bias.detach()

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        scales = states.abs().amax(-1, keepdim=True).clamp_(min=1e-12)
        product = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            states / scales, 1 / 127, 128, self._packed
        )
        return torch.addcmul(self._bias, product, scales, out=product)


def use_int8(encoder: nn.Module) -> bool:
    """Multiply in 8-bit integers on the CPU, if this build of torch can. Says whether it can."""
    with warnings.catch_warnings():
        # torch plans to move these operators to another package. Without them, floats serve.
        warnings.filterwarnings("ignore", message=".*deprecated")
        try:
            with torch.random.fork_rng(devices=[]):
                _Int8Linear(nn.Linear(8, 8))(torch.ones(1, 8))
        except (AttributeError, RuntimeError):
            return False
        replace_layers(encoder, nn.Linear, _Int8Linear)
    return True
