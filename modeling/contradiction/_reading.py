"""Pairs into a cross-encoder, and logits out of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from corpus.records import Pair
from modeling.contradiction._labels import OUTPUTS, ordered_comments
from modeling.neural.batching import Progress, mean_pool
from modeling.neural.network import Network
from modeling.neural.pieces import MARGIN, Piece, split_texts, tokenise
from modeling.settings import ClassifierSettings

# The words that introduce a pair, then its two comments.
Question = tuple[str, str, str]

_ROOM_FOR_ASPECT = 8


class PairHead(nn.Module):
    """A linear layer on the mean token vector, which every kind of encoder can give."""

    def __init__(self, settings: ClassifierSettings, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(settings.dropout)
        self.output = nn.Linear(width, OUTPUTS)

    def forward(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.output(self.dropout(mean_pool(states, mask)))
        return logits


def question_of(pair: Pair, settings: ClassifierSettings) -> Question:
    """All that the model is told of a pair."""
    opening = f"{pair.aspect.replace('_', ' ')}: " if settings.show_aspect else ""
    return (opening, *ordered_comments(pair))


def split_into_pieces(
    tokenizer: Any, limit: int, questions: Sequence[Question]
) -> list[list[Piece]]:
    """One piece for a pair that fits; otherwise one for every two parts of its comments."""
    whole = tokenise(tokenizer, [a + b for a, b, _ in questions], [c for _, _, c in questions])
    pieces = [[piece] for piece in whole]
    for row, (opening, *comments) in enumerate(questions):
        if len(whole[row]["input_ids"]) > limit:
            spans = split_texts(tokenizer, comments, (limit - MARGIN - _ROOM_FOR_ASPECT) // 2)
            firsts, seconds = (
                [comment[start:end] for start, end in own]
                for comment, own in zip(comments, spans, strict=True)
            )
            pieces[row] = tokenise(
                tokenizer,
                [opening + first for first in firsts for _ in seconds],
                seconds * len(firsts),
            )
    return pieces


def read_logits(
    network: Network,
    pairs: Sequence[Pair],
    settings: ClassifierSettings,
    progress: Progress | None = None,
) -> np.ndarray:
    """A row of logits for each pair, from its most contradictory piece. Repeats are run once."""
    questions = [question_of(pair, settings) for pair in pairs]
    distinct = list(dict.fromkeys(questions))
    pieces = split_into_pieces(network.tokenizer, network.limit, distinct)
    outputs = iter(network.run([piece for own in pieces for piece in own], progress))
    logits = {
        question: max((next(outputs) for _ in own), key=lambda row: row[0])
        for question, own in zip(distinct, pieces, strict=True)
    }
    return np.array([logits[question] for question in questions]).reshape(-1, OUTPUTS)
