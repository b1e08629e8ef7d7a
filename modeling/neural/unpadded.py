"""DeBERTa on a CPU, without padding. Its answers are those of the `transformers` model.

A paper's sentences differ in length, so padded batches of them are either small or wasteful. Here
all their tokens go through each linear layer at once. Only attention sees them text by text.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention

# Texts attend together, padded, while the shortest has this share of the longest's tokens.
_LIKE_LENGTH = 0.7


def can_unpad(encoder: Any) -> bool:
    """Whether this is shaped like DeBERTa-v3, which knows only the distances between tokens."""
    config = encoder.config
    return bool(
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and not config.position_biased_input
        and not config.type_vocab_size
        and not getattr(config, "conv_kernel_size", 0)
    )


@dataclass(frozen=True, slots=True)
class _Band:
    """Texts of like length. They are padded by taking the rows `tokens`, of which `real` count.

    `window` is the part of the table of distances that occurs, and `distances` point into it.
    """

    tokens: torch.Tensor
    real: torch.Tensor
    mask: torch.Tensor
    window: slice
    distances: torch.Tensor


class UnpaddedDeberta:
    """For an encoder whose weights will not change again. It is quickest on longest-first rows."""

    def __init__(self, encoder: Any) -> None:
        self._encoder = encoder
        self._heads = encoder.config.num_attention_heads
        table = encoder.encoder.get_rel_embedding()
        self._reach = len(table) // 2
        attentions = [layer.attention.self for layer in encoder.encoder.layer]
        self._scale = (3 * attentions[0].attention_head_size) ** -0.5
        # Each distance as a key and as a query, which `transformers` works out for every batch.
        self._positions = [
            [
                self._by_head(project(table) * self._scale).mT.contiguous()
                for project in (attention.key_proj, attention.query_proj)
            ]
            for attention in attentions
        ]

    def __call__(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        """The last layer's token vectors, with zeros where the batch is padded."""
        is_real = attention_mask.bool()
        bands = list(self._bands(is_real))
        states = self._encoder.embeddings(input_ids[is_real][None])[0]
        for layer, positions in zip(self._encoder.encoder.layer, self._positions, strict=True):
            own = layer.attention.self
            inputs = [own.query_proj(states), own.key_proj(states), own.value_proj(states)]
            attended = torch.cat([self._attend(band, inputs, positions) for band in bands])
            states = layer.attention.output(attended, states)
            states = layer.output(layer.intermediate(states), states)
        padded: torch.Tensor = states.new_zeros(*is_real.shape, states.shape[-1])
        padded[is_real] = states
        return padded

    def _bands(self, is_real: torch.Tensor) -> Iterator[_Band]:
        numbers = is_real.flatten().cumsum(0).view_as(is_real) - 1
        lengths, start = is_real.sum(1).tolist(), 0
        while start < len(lengths):
            width, end = lengths[start], start + 1
            while end < len(lengths) and _LIKE_LENGTH * width <= lengths[end] <= width:
                end += 1
            real = is_real[start:end, :width]
            relative = self._encoder.encoder.get_rel_pos(real[..., None])[0]
            distances = (relative + self._reach).clamp(0, 2 * self._reach - 1)
            least, most = int(distances.min()), int(distances.max())
            yield _Band(
                numbers[start:end, :width].flatten(),
                real.flatten().nonzero()[:, 0],
                torch.where(real, 0.0, -torch.inf)[:, None],
                slice(least, most + 1),
                distances - least,
            )
            start = end

    def _attend(
        self, band: _Band, inputs: list[torch.Tensor], positions: list[torch.Tensor]
    ) -> torch.Tensor:
        shape = self._heads, len(band.mask), len(band.distances), -1
        query, key, value = (self._by_head(own.index_select(0, band.tokens)) for own in inputs)
        to_position, from_position = (
            torch.bmm(content, table[..., band.window])
            .view(shape)
            .gather(-1, distances.expand(shape))
            for content, table, distances in zip(
                (query, key), positions, (band.distances, band.distances.T), strict=True
            )
        )
        bias = to_position.add_(from_position.mT).add_(band.mask)
        attended = scaled_dot_product_attention(
            query.view(shape), key.view(shape), value.view(shape), bias, scale=self._scale
        )
        rows = attended.permute(1, 2, 0, 3).reshape(len(band.tokens), -1)
        return rows.index_select(0, band.real)

    def _by_head(self, rows: torch.Tensor) -> torch.Tensor:
        return rows.view(len(rows), self._heads, -1).transpose(0, 1)
