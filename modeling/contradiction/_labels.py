"""Pairs as the comments that a classifier reads, and their labels as its targets. No torch here."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from corpus.pairing import content_key, normalise
from corpus.records import SEVERITIES, Pair

# A classifier's outputs: contradiction; and, given one, at least medium severity, and high.
OUTPUTS = 3


@dataclass(frozen=True, slots=True)
class Labelled:
    """A pair, the probability that each output should give, and each output's weight."""

    pair: Pair
    targets: np.ndarray
    weights: np.ndarray


def ordered_comments(pair: Pair) -> tuple[str, str]:
    """The praise, then the criticism. One order for every pair makes a model symmetric."""
    sides = [(pair.s1, pair.hypothesis), (pair.s2, pair.premise)]
    first, second = sorted((sentiment != "positive", normalise(text)) for sentiment, text in sides)
    return first[1], second[1]


def pool_labels(pairs: Iterable[Pair]) -> list[Labelled]:
    """One example for each pair labelled c or n. Several labels or votes give their mean."""
    votes: dict[tuple[str, str], list[Pair]] = {}
    for pair in decided(pairs):
        votes.setdefault((pair.paper_id, content_key(pair)), []).append(pair)
    # Sorted, so that a checkpoint fits the same labels in whatever order they come.
    return [_pool(votes[key]) for key in sorted(votes)]


def decided(pairs: Iterable[Pair]) -> list[Pair]:
    """The pairs that are labelled c or n."""
    return [pair for pair in pairs if pair.label in ("c", "n")]


def _pool(votes: list[Pair]) -> Labelled:
    share = sum(vote.label == "c" for vote in votes) / len(votes)
    levels = np.array(
        [SEVERITIES.index(v.severity) for v in votes if v.label == "c" and v.severity]
    )
    targets, weights = np.zeros((2, OUTPUTS), dtype=np.float32)
    targets[0], weights[0] = share, 1
    if levels.size:
        targets[1:], weights[1:] = [np.mean(levels >= 1), np.mean(levels >= 2)], share
    return Labelled(votes[0], targets, weights)
