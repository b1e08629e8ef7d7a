"""Texts as token sequences that fit a model. A long text becomes several pieces; none is cut."""

import itertools
from collections.abc import Sequence
from typing import Any

from corpus.records import Span

# A model's inputs by name, such as `input_ids`, with one number for each token.
Piece = dict[str, list[int]]

# Room for the special tokens, and for a word that is tokenised differently at a piece's edge.
MARGIN = 8


def split_texts(tokenizer: Any, texts: Sequence[str], limit: int) -> list[list[Span]]:
    """Cover each text with as few, equally long spans of at most `limit` tokens as will do."""
    if not texts:
        return []
    encoded = tokenizer(list(texts), add_special_tokens=False, return_offsets_mapping=True)
    spans = []
    for text, offsets in zip(texts, encoded["offset_mapping"], strict=True):
        count = -(-len(offsets) // limit)
        cuts = [offsets[len(offsets) * number // count][0] for number in range(1, count)]
        spans.append(list(itertools.pairwise([0, *cuts, len(text)])))
    return spans


def tokenise(tokenizer: Any, *segments: Sequence[str]) -> list[Piece]:
    """One piece for each text, or for each two texts if two lists are given."""
    if not segments[0]:
        return []
    encoded = tokenizer(*map(list, segments), return_attention_mask=True)
    return [dict(zip(encoded, row, strict=True)) for row in zip(*encoded.values(), strict=True)]
