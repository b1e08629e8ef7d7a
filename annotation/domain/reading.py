"""A pair in its context: the two reviews, cut where the comments begin and end."""

from dataclasses import dataclass

from annotation.models import Comment, Pair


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
    comments = Comment.objects.select_related("review").in_bulk([pair.first_id, pair.second_id])
    return (
        _side(comments[pair.first_id], pair.first_sentiment),
        _side(comments[pair.second_id], pair.second_sentiment),
    )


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
