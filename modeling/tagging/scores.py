"""The scores of the paper's Table 3, as fractions, with intervals over papers. No torch here."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from corpus.records import ASPECTS, Paper
from modeling.metrics import bootstrap
from modeling.tagging._sentences import sentiments, tags_on, targets_of


def tag_scores(
    truth: Iterable[Paper], predicted: Iterable[Paper], *, resamples: int = 1000
) -> dict[str, Any]:
    """Compare the same papers, sentence by sentence, as `Tagger.tag` split them.

    Each aspect, and their `mean`, gets three scores. `aspect_f1` is for finding the aspect.
    `sentiment_f1` is the mean F1 of the two sentiments where the aspect was rightly found.
    `joint_f1` needs both to be right. Aspects that the truth never has are None.
    """
    ids, counts = [], []
    for gold_paper, found_paper in zip(truth, predicted, strict=True):
        ids.append(gold_paper.id)
        counts.append(_count(gold_paper, found_paper))
    table = np.array(counts).reshape(len(ids), 4, 3, len(ASPECTS))
    estimates = bootstrap(lambda rows: _measure(table[rows].sum(0)), ids, resamples=resamples)
    scores: dict[str, Any] = {}
    for name, estimate in estimates.items():
        aspect, _, score = name.partition(" ")
        fields = {"value": estimate.value, "low": estimate.low, "high": estimate.high}
        scores.setdefault(aspect, {})[score] = fields
    return scores


def _count(gold_paper: Paper, found_paper: Paper) -> np.ndarray:
    """Hits, true tags and found tags by aspect, for: aspect, joint, positive and negative."""
    counts = np.zeros((4, 3, len(ASPECTS)))
    for gold_review, found_review in zip(gold_paper.reviews, found_paper.reviews, strict=True):
        if gold_review.tags is None:
            continue
        for span in found_review.sentences or ():
            own = [tag for tag in found_review.tags or () if (tag.start, tag.end) == span]
            gold = sentiments(targets_of(tags_on(span, gold_review.tags)))
            found = sentiments(targets_of(own))
            has, got = gold.max(1), found.max(1)
            by_sentiment = np.array([gold * found, gold, found])
            counts[0] += [has * got, has, got]
            counts[1] += by_sentiment.sum(-1)
            counts[2:] += np.moveaxis(by_sentiment, -1, 0) * has * got
    return counts


def _measure(counts: np.ndarray) -> dict[str, float | None]:
    with np.errstate(invalid="ignore"):
        f1 = 2 * counts[:, 0] / (counts[:, 1] + counts[:, 2])
    f1[:, counts[0, 1] == 0] = np.nan
    columns = {
        "aspect_f1": f1[0],
        "sentiment_f1": np.array([_mean(both) for both in f1[2:].T]),
        "joint_f1": f1[1],
    }
    return {
        f"{aspect} {name}": None if np.isnan(value) else float(value)
        for name, column in columns.items()
        for aspect, value in zip((*ASPECTS, "mean"), (*column, _mean(column)), strict=True)
    }


def _mean(values: np.ndarray) -> float:
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if defined.size else np.nan
