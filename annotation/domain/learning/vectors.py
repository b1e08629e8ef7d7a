"""Each comment's features, computed once and kept."""

import functools
from collections.abc import Sequence

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from annotation.domain.batches import in_batches
from annotation.domain.working import Run
from annotation.models import Comment, Vector
from modeling.active import Features, load_features

_BATCH = 256


def features() -> Features:
    return _load(settings.ENCODER)


@functools.lru_cache(maxsize=1)
def _load(name: str | None) -> Features:
    return load_features(name)


def vectors_of(run: Run, comments: Sequence[int]) -> NDArray[np.float32]:
    """A row for each comment id. New ones are stored in batches, so a stopped run loses little."""
    encoder = features()
    stored = Vector.objects.filter(comment__paper__study=run.study, encoder=encoder.key)
    found = dict(stored.values_list("comment", "data").iterator())
    missing = [comment for comment in comments if comment not in found]
    for number, batch in enumerate(in_batches(missing, _BATCH)):
        run.report("Encoding comments", number * _BATCH, len(missing))
        texts = dict(Comment.objects.filter(pk__in=batch).values_list("pk", "text"))
        rows = encoder.encode(list(texts.values())).astype("<f4")
        encoded = {comment: row.tobytes() for comment, row in zip(texts, rows, strict=True)}
        with run.write():
            Vector.objects.bulk_create(
                [Vector(comment_id=c, encoder=encoder.key, data=d) for c, d in encoded.items()],
                ignore_conflicts=True,
            )
        found.update(encoded)
    joined = b"".join(found.pop(comment) for comment in comments)
    return np.frombuffer(joined, "<f4").reshape(len(comments), -1)
