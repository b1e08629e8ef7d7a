"""Low-rank adapters (LoRA; Hu et al., 2022): a few megabytes that retune a frozen encoder."""

from collections.abc import Callable

import torch
from torch import nn


class _Adapted(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        linear = nn.functional.linear
        if states.is_cuda:
            # A GPU waits on the number of operations, and a CPU on their size.
            weight = torch.addmm(self.frozen.weight, self.up, self.down)
            return linear(states, weight, self.frozen.bias)
        output: torch.Tensor = self.frozen(states)
        return output + linear(linear(states, self.down), self.up)

    def merged(self) -> nn.Linear:
        self.frozen.weight.data += self.up.data @ self.down.data
        return self.frozen


def add_adapters(encoder: nn.Module, rank: int) -> None:
    """Freeze the encoder but for its layer norms, and give each linear layer an adapter."""
    encoder.requires_grad_(False)
    for module in encoder.modules():
        if isinstance(module, nn.LayerNorm):
            module.requires_grad_(True)
    replace_layers(encoder, nn.Linear, lambda layer: _Adapted(layer, rank))


def merge_adapters(encoder: nn.Module) -> None:
    """Fold the adapters into their layers, after which they cost no time."""
    replace_layers(encoder, _Adapted, _Adapted.merged)


def replace_layers(root: nn.Module, kind: type[nn.Module], make: Callable[..., nn.Module]) -> None:
    """Put `make(layer)` in place of each layer of this kind. The unused pooler is left alone."""
    for name, child in root.named_children():
        if isinstance(child, kind):
            setattr(root, name, make(child))
        elif name != "pooler":
            replace_layers(child, kind, make)
