"""A study's labels and tags as the records that models read, by split.

They pass through plain rows, which a training saves so that it can resume on the same ones.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet

from annotation.domain.reports import teaching
from annotation.models import Pair, Provenance, Review, Study
from corpus import records
from corpus.splits import TRAIN

Rows = list[Sequence[Any]]

_PAIR_FIELDS = {
    "paper_id": "paper__key",
    "pair_id": "review_pair__number",
    "hypothesis": "first__text",
    "premise": "second__text",
    "aspect": "aspect",
    "s1": "first_sentiment",
    "s2": "second_sentiment",
    "label": "label",
    "severity": "severity",
}


def settled(study: Study, *splits: str) -> QuerySet[Pair]:
    """The pairs with a final label, however it came about."""
    return study.pairs.filter(state=Pair.State.SETTLED, withdrawn=False, paper__split__in=splits)


def at_random(pairs: QuerySet[Pair]) -> QuerySet[Pair]:
    """An editor labels only the pairs that a model flagged, which are no random sample."""
    return pairs.exclude(provenance=Provenance.EDITOR)


def pair_rows(pairs: QuerySet[Pair]) -> Rows:
    return list(pairs.order_by("id").values_list(*_PAIR_FIELDS.values()))


def classifier_rows(study: Study, split: str) -> Rows:
    """Editors' verdicts join the train split only, and only with an admin's consent."""
    taught = teaching.lessons(study) if split == TRAIN else []
    extra = [[getattr(pair, name) for name in _PAIR_FIELDS] for pair in taught]
    return [*pair_rows(settled(study, split)), *extra]


def classifier_labels(study: Study) -> int:
    """How many labels the full classifier would be trained on."""
    return settled(study, TRAIN).count() + len(teaching.lessons(study))


def pairs_from(rows: Iterable[Sequence[Any]]) -> list[records.Pair]:
    return [records.Pair(**dict(zip(_PAIR_FIELDS, row, strict=True))) for row in rows]


def reviews_in(study: Study, *splits: str) -> QuerySet[Review]:
    return Review.objects.filter(paper__study=study, paper__split__in=splits, current=True)


def tagged(study: Study, *splits: str) -> QuerySet[Review]:
    """Reviews with imported or corrected tags. A model's own would only teach it its mistakes."""
    sources = [Review.TagSource.IMPORTED, Review.TagSource.EXPERT]
    return reviews_in(study, *splits).filter(tag_source__in=sources)


def review_rows(reviews: QuerySet[Review]) -> Rows:
    ordered = reviews.order_by("paper", "position")
    return list(ordered.values_list("paper__key", "text", "sentences", "tags"))


def papers_from(rows: Iterable[Sequence[Any]]) -> list[records.Paper]:
    reviews = defaultdict(list)
    for key, text, sentences, tags in rows:
        reviews[key].append(
            records.Review(
                text,
                sentences=None if sentences is None else tuple((a, b) for a, b in sentences),
                tags=None if tags is None else tuple(records.Tag(*tag) for tag in tags),
            )
        )
    return [records.Paper(key, tuple(own)) for key, own in reviews.items()]
