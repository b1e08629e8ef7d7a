"""A pair in its context: the two reviews, cut where the comments begin and end."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from annotation.models import Comment, Pair
from annotation.models.prepared import Prepared, Slot


@dataclass(frozen=True)
class Side:
    """One comment. `position` counts reviews from 1, and is None if its review is not known."""

    comment: str
    sentiment: str
    position: int | None = None
    before: str = ""
    marked: str = ""
    after: str = ""
    review_id: int | None = None


def sides(pair: Pair) -> tuple[Side, Side]:
    comments = {comment.pk: comment for comment in _comments(pair.first_id, pair.second_id)}
    return (
        _side(comments[pair.first_id], pair.first_sentiment),
        _side(comments[pair.second_id], pair.second_sentiment),
    )


@Prepared
def _comments(first: Slot, second: Slot) -> QuerySet[Comment]:
    comments = Comment.objects.filter(Q(pk=first) | Q(pk=second)).select_related("review")
    return comments.defer("review__sentences", "review__tags", "review__extra")


def _side(comment: Comment, sentiment: str) -> Side:
    if comment.review is None:
        return Side(comment.text, sentiment)
    text, start, end = comment.review.text, comment.start, comment.end
    position = comment.review.position + 1
    return Side(
        comment.text,
        sentiment,
        position,
        text[:start],
        text[start:end],
        text[end:],
        comment.review_id,
    )
