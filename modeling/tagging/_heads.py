"""The two taggers of the paper's Table 3, as heads on an encoder's token vectors."""

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from corpus.records import ASPECTS, SENTIMENTS
from modeling.neural.batching import mean_pool
from modeling.settings import TaggerSettings
from modeling.tagging._sentences import CATEGORIES

_HIDDEN = 128
# Aspects are rare. A network that has to learn this first saturates, and then learns little else.
_PRIOR_LOGIT = -2.5


class Mimlln(nn.Module):
    """The multi-instance multi-label learning network of Li et al. (2020).

    Each aspect's attention picks the key words. Every word gets a sentiment, and the sentence's
    sentiment on an aspect is their sum under that attention. The attention follows the logits
    in the output.
    """

    def __init__(self, settings: TaggerSettings, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(settings.dropout)
        self.aspect_lstm = self.sentiment_lstm = None
        if layers := settings.lstm_layers:
            self.aspect_lstm = nn.LSTM(width, 2 * _HIDDEN, batch_first=True)
            self.sentiment_lstm = nn.LSTM(
                width,
                _HIDDEN,
                num_layers=layers,
                batch_first=True,
                bidirectional=True,
                dropout=settings.dropout if layers > 1 else 0,
            )
            width = 2 * _HIDDEN
        self.attention = nn.Linear(width, len(CATEGORIES))
        self.aspects = nn.Linear(width, len(CATEGORIES))
        self.word_sentiments = _feed_forward(width, len(SENTIMENTS), settings.dropout)
        self.sentiment_scale = nn.Parameter(torch.ones(len(ASPECTS), len(SENTIMENTS)))
        self.sentiment_bias = nn.Parameter(torch.zeros(len(ASPECTS), len(SENTIMENTS)))

    def forward(self, states: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
        states = self.dropout(states)
        for_aspects = self._read(self.aspect_lstm, states, words)
        scores = self.attention(for_aspects).masked_fill(words.unsqueeze(-1) == 0, -1e9)
        attention = scores.softmax(1).transpose(1, 2)
        # Each aspect's own layer, applied to the sentence as that aspect's attention sees it.
        aspects = (attention * self.aspects(for_aspects).transpose(1, 2)).sum(-1) + _PRIOR_LOGIT
        by_word = self.word_sentiments(self._read(self.sentiment_lstm, states, words))
        summed = attention[:, : len(ASPECTS)] @ by_word
        sentiments = summed * self.sentiment_scale + self.sentiment_bias
        return torch.cat([aspects, sentiments.flatten(1), attention.flatten(1)], dim=1)

    def _read(
        self, lstm: nn.LSTM | None, states: torch.Tensor, words: torch.Tensor
    ) -> torch.Tensor:
        if lstm is None:
            return states
        # Stop at the last word, or the backward direction would begin in the padding.
        positions = torch.arange(1, words.shape[1] + 1, device=words.device)
        lengths = (words * positions).amax(1).cpu()
        packed = pack_padded_sequence(states, lengths, batch_first=True, enforce_sorted=False)
        read, _ = pad_packed_sequence(lstm(packed)[0], True, total_length=states.shape[1])
        dropped: torch.Tensor = self.dropout(read)
        return dropped


class MultiTask(nn.Module):
    """The baseline of Kumar et al. (2021): one sentence vector, and a network for each task."""

    def __init__(self, settings: TaggerSettings, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(settings.dropout)
        self.aspects = _feed_forward(width, len(CATEGORIES), settings.dropout)
        self.sentiments = _feed_forward(width, len(ASPECTS) * len(SENTIMENTS), settings.dropout)

    def forward(self, states: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
        sentence = self.dropout(mean_pool(states, words))
        return torch.cat([self.aspects(sentence) + _PRIOR_LOGIT, self.sentiments(sentence)], dim=1)


def make_head(settings: TaggerSettings, width: int) -> nn.Module:
    """The head that the settings name."""
    return {"mimlln": Mimlln, "multitask": MultiTask}[settings.architecture](settings, width)


def _feed_forward(width: int, outputs: int, dropout: float) -> nn.Module:
    return nn.Sequential(
        nn.Linear(width, _HIDDEN), nn.ReLU(), nn.Dropout(dropout), nn.Linear(_HIDDEN, outputs)
    )
