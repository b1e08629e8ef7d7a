"""More pairs to learn from, made from a grade for each tagged comment of the training papers.

`grades.tsv` is model-labelled. It names each comment by the start of its `comment_key`. A grade
says how surely the comment contradicts a plain, opposite verdict on its aspect: 0 for a detail or
a request, up to 3 for an outright verdict. Two grades predict a pair's label well, so 4,798 of
them say something about every comment, where the labelled pairs have fewer than half.
"""

import csv
import random
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.linear_model import LogisticRegression

from corpus.pairing import comment_key
from corpus.records import Pair
from modeling.contradiction._labels import OUTPUTS, Labelled, ordered_comments, pool_labels
from modeling.starters._comments import Comments

_GRADES = 4
_MISTAGGED_SHARE = 0.1


def read_grades() -> dict[tuple[str, str], int]:
    """Each grade, by tag name and comment."""
    with Path(__file__).with_name("grades.tsv").open(encoding="utf-8", newline="") as file:
        return {
            (row["tag"], key): int(row["grade"])
            for row in csv.DictReader(file, delimiter="\t")
            for key in row["comments"].split()
        }


def graded_pairs(
    comments: Comments, labelled: Sequence[Pair], *, count: int, seed: int
) -> list[Labelled]:
    """New pairs of graded comments, labelled as such grades are among the `labelled` pairs.

    A tenth have a comment that does not carry the tag, and are no contradiction. A tagger's
    mistakes bring such pairs to the classifier.
    """
    grades, chance = read_grades(), random.Random(seed)
    known = pool_labels(labelled)
    mistagged = [comments.mistagged_pair(chance) for _ in range(int(count * _MISTAGGED_SHARE))]
    pairs = [comments.pair(chance) for _ in range(count - len(mistagged))]
    seen = np.array([_features(row.pair, grades) for row in known])
    unseen = np.array([_features(pair, grades) for pair in pairs])

    targets = np.zeros((len(pairs), OUTPUTS), dtype=np.float32)
    for output in range(OUTPUTS):
        share, weight = np.array([(row.targets[output], row.weights[output]) for row in known]).T
        model = LogisticRegression(max_iter=1000).fit(
            np.vstack([seen, seen]),
            np.repeat([1, 0], len(seen)),
            np.concatenate([weight * share, weight * (1 - share)]),
        )
        targets[:, output] = model.predict_proba(unseen)[:, 1]
    nothing = np.zeros(OUTPUTS, dtype=np.float32)
    return [*map(taught_pair, pairs, targets), *(taught_pair(pair, nothing) for pair in mistagged)]


def taught_pair(pair: Pair, targets: np.ndarray) -> Labelled:
    """A pair with probabilities for labels. Severity counts so far as there is a contradiction."""
    return Labelled(pair, targets, np.array([1, targets[0], targets[0]], dtype=np.float32))


def _features(pair: Pair, grades: dict[tuple[str, str], int]) -> list[float]:
    texts = ordered_comments(pair)
    praise, criticism = (
        grades.get((f"{pair.aspect}_{sentiment}", comment_key(text)[:8]), 0)
        for sentiment, text in zip(("positive", "negative"), texts, strict=True)
    )
    first, second = (
        {
            word[:5]
            for word in re.findall(r"[a-z]{3,}", text.lower())
            if word not in ENGLISH_STOP_WORDS
        }
        for text in texts
    )
    overlap = len(first & second) / max(len(first) * len(second), 1) ** 0.5
    levels = [float(grade >= level) for grade in (praise, criticism) for level in range(1, _GRADES)]
    return [*levels, praise * criticism / _GRADES, 4 * overlap]
