"""The layout of a comment's cached vector.

    | the encoder's vector | nearness to each verdict | log of its length | its words' numbers |

The words are hashed stems, as whole numbers from 1, padded with zeros.
"""

import math
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corpus.records import ASPECTS
from modeling.active._verdicts import TOPICS, VERDICTS

Vectors = NDArray[np.float32]

# Part of the cache key: raise it when anything in this file or the verdicts changes.
LAYOUT = 1
BUCKETS = 2048
VERDICT_TEXTS = tuple(text for aspect in ASPECTS for topic in VERDICTS[aspect] for text in topic)
_MOST_WORDS = 40
_STEM_LETTERS = 5
_TAIL = len(VERDICT_TEXTS) + 1 + _MOST_WORDS


@dataclass(frozen=True)
class Parts:
    """Views of comments' vectors. `verdicts` is indexed by comment, aspect, topic and sentiment."""

    meanings: Vectors
    verdicts: Vectors
    lengths: Vectors
    words: Vectors


def pack(texts: Sequence[str], meanings: Vectors, verdict_meanings: Vectors) -> Vectors:
    """Join the encoder's vectors of `texts` to what else is known of them."""
    lexical = np.zeros((len(texts), 1 + _MOST_WORDS), np.float32)
    for row, text in zip(lexical, texts, strict=True):
        stems = (word[:_STEM_LETTERS] for word in re.findall(r"\w+|\?", text.lower()))
        words = list(dict.fromkeys(zlib.crc32(stem.encode()) % BUCKETS + 1 for stem in stems))
        values = [math.log(len(text.split()) + 1), *words[:_MOST_WORDS]]
        row[: len(values)] = values
    return np.hstack([meanings, meanings @ verdict_meanings.T, lexical], dtype=np.float32)


def unpack(vectors: Vectors) -> Parts:
    if vectors.ndim != 2 or vectors.shape[1] <= _TAIL:
        raise ValueError("The comments' vectors must be rows from `Features.encode`.")
    verdicts = vectors[:, -_TAIL : -_MOST_WORDS - 1]
    return Parts(
        meanings=vectors[:, :-_TAIL],
        verdicts=verdicts.reshape(len(vectors), len(ASPECTS), TOPICS, 2),
        lengths=vectors[:, -_MOST_WORDS - 1],
        words=vectors[:, -_MOST_WORDS:],
    )
