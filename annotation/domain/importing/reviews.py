"""Merging a paper and its reviews. A revised review is a new row, so labelled spans stay true."""

from collections.abc import Callable, Sequence

from annotation.domain import key_words
from annotation.domain.importing.draft import Draft, PaperDraft
from annotation.domain.importing.staging import tag_rows
from annotation.models import Review
from corpus import records
from corpus.values import key


def merge_paper(draft: Draft, paper: PaperDraft, record: records.Paper) -> None:
    """Take over what the record gives. What it leaves out, a review included, is kept."""
    given = {name: getattr(record, name) for name in ("title", "abstract", "url", "venue")}
    if paper.reviews and paper.row.title and key(record.title) not in ("", key(paper.row.title)):
        draft.counts["retitled"] += 1
    draft.change(
        paper.row,
        **{name: value for name, value in given.items() if value},
        extra=paper.row.extra | record.extra,
    )
    positions = _positions(paper, record.reviews) if paper.reviews else {}
    for index, review in enumerate(record.reviews):
        versions = [row for row in paper.reviews if row.position == positions.get(index)]
        same = next((row for row in reversed(versions) if row.text == review.text), None)
        if same is None:
            _add(draft, paper, review, replacing=versions[-1] if versions else None)
        elif same.current:
            _update(draft, same, review)


def describe_from_rows(draft: Draft, paper: PaperDraft, rows: Sequence[records.Pair]) -> None:
    """Fill a missing title or abstract from columns of that name, as Label Studio's tasks have."""
    for name in ("title", "abstract"):
        if not getattr(paper.row, name):
            cells = (
                cell for row in rows for column, cell in row.extra.items() if key(column) == name
            )
            draft.change(paper.row, **{name: next(filter(None, map(str.strip, cells)), "")})


def _positions(paper: PaperDraft, reviews: tuple[records.Review, ...]) -> dict[int, int]:
    """Which stored position each arriving review is a version of, by the surest sign first."""
    as_many = len(reviews) == len(paper.current_reviews)
    signs: list[Callable[[int, records.Review, Review], bool]] = [
        lambda index, new, old: bool(new.id) and new.id == old.key,
        lambda index, new, old: new.text == old.text and index == old.position,
        lambda index, new, old: new.text == old.text,
        lambda index, new, old: are_alike(new.text, old.text),
        lambda index, new, old: as_many and index == old.position,
    ]
    positions: dict[int, int] = {}
    for sign in signs:
        for index, new in enumerate(reviews):
            for old in paper.reviews:
                free = index not in positions and old.position not in positions.values()
                other_reviewer = new.id and old.key and new.id != old.key
                if free and not other_reviewer and sign(index, new, old):
                    positions[index] = old.position
    return positions


def are_alike(first: str, second: str) -> bool:
    """Whether two texts share half their words, and so may be versions of one review."""
    one, other = set(first.lower().split()), set(second.lower().split())
    return len(one & other) / max(len(one | other), 1) >= 0.5


def _add(
    draft: Draft, paper: PaperDraft, review: records.Review, *, replacing: Review | None
) -> None:
    position = replacing.position if replacing else len(paper.current_reviews)
    if replacing:
        draft.change(replacing, current=False)
    row = draft.add(Review, paper=paper.row, position=position, text=review.text)
    row.key = replacing.key if replacing else ""
    _update(draft, row, review)
    paper.reviews.append(row)
    draft.counts["revised reviews" if replacing else "reviews"] += 1


def _update(draft: Draft, row: Review, review: records.Review) -> None:
    extra, source = dict(review.extra), Review.TagSource.IMPORTED.value
    if extra.get("tag_source") in Review.TagSource.values:
        source = extra.pop("tag_source")
    draft.change(row, key=review.id or row.key)
    if review.score is not None:
        draft.change(row, score=review.score)
    if review.sentences is not None:
        draft.change(row, sentences=[list(span) for span in review.sentences])
    outranked = row.tag_source == Review.TagSource.EXPERT or (
        source == Review.TagSource.MODEL and row.tag_source == Review.TagSource.IMPORTED
    )
    taken = None if outranked else review.tags
    before = None if row.tags is None else [records.Tag(*tag) for tag in row.tags]
    draft.change(row, extra=key_words.merged(row.extra, before, extra, taken))
    if taken is not None:
        draft.change(row, tags=tag_rows(review), tag_source=source)
