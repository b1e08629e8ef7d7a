"""Each comment's features, computed once and kept."""

import functools
from collections.abc import Sequence

import numpy as np
from django.conf import settings

from annotation.domain.batches import in_batches
from annotation.domain.working import Run
from annotation.models import Comment, Study, Vector
from modeling.active import Features, load_features

Vectors = dict[int, bytes]

_BATCH = 256


def features() -> Features:
    return _load(settings.ENCODER)


@functools.lru_cache(maxsize=1)
def _load(name: str | None) -> Features:
    return load_features(name)


def cached(study: Study) -> Vectors:
    """The study's stored vectors, by comment id."""
    stored = Vector.objects.filter(comment__paper__study=study, encoder=features().key)
    return {c: bytes(data) for c, data in stored.values_list("comment", "data").iterator()}


def encode(run: Run, comments: Sequence[int]) -> Vectors:
    """Store the comments' vectors in batches, so that a stopped run loses little."""
    encoder = features()
    found: Vectors = {}
    for batch in in_batches(comments, _BATCH):
        run.report("Encoding comments", len(found), len(comments))
        texts = dict(Comment.objects.filter(pk__in=batch).values_list("pk", "text"))
        rows = encoder.encode(list(texts.values())).astype("<f4")
        encoded = {comment: row.tobytes() for comment, row in zip(texts, rows, strict=True)}
        with run.write():
            Vector.objects.bulk_create(
                [Vector(comment_id=c, encoder=encoder.key, data=d) for c, d in encoded.items()],
                ignore_conflicts=True,
            )
        found |= encoded
    return found


def stack(vectors: Vectors, comments: Sequence[int]) -> np.ndarray:
    """A row for each comment."""
    joined = b"".join(vectors[comment] for comment in comments)
    return np.frombuffer(joined, "<f4").reshape(len(comments), -1)
