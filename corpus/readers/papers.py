"""Lockhorn's own papers JSONL."""

from typing import Any

from corpus import values
from corpus.errors import InputError, Origin
from corpus.readers.context import Context, is_private_remark
from corpus.records import Paper, Review, Span, Tag

_PAPER_FIELDS = ("id", "title", "abstract", "url", "venue", "reviews")
_REVIEW_FIELDS = ("id", "text", "score", "sentences", "labels")


def paper_from(record: dict[str, Any], origin: Origin, context: Context) -> Paper:
    fields, extra = _split(record, _PAPER_FIELDS)
    paper_id = values.identifier(fields.get("id"), "the paper's id")
    listed = fields.get("reviews")
    if not isinstance(listed, list | None):
        raise InputError('"reviews" must be a list, such as [{"text": "..."}]')
    reviews = []
    for number, review in enumerate(listed or (), 1):
        try:
            reviews.append(review_from(review, context))
        except InputError as error:
            raise InputError(f"review {number} of paper {paper_id}: {error.cause}") from None
    paper = Paper(
        id=paper_id,
        reviews=tuple(reviews),
        title=values.text(fields.get("title")),
        abstract=values.text(fields.get("abstract")),
        url=values.link(fields.get("url")),
        venue=values.text(fields.get("venue")),
        extra={
            name: value
            for name, value in extra.items()
            if not is_private_remark(name) or context.admits(name)
        },
        origin=origin,
    )
    context.check_review_count(paper, len(reviews))
    return paper


def review_from(record: Any, context: Context) -> Review:
    if isinstance(record, str):
        return Review(values.clean(record))
    if not isinstance(record, dict):
        raise InputError('it must be an object, such as {"text": "..."}')
    fields, extra = _split(record, _REVIEW_FIELDS)
    text = fields.get("text")
    if not isinstance(text, str):
        raise InputError('"text" is missing' if text is None else '"text" must be a string')
    sentences, labels = _list(fields, "sentences"), _list(fields, "labels")
    score = values.score(fields.get("score"))
    if score is None and fields.get("score") is not None:
        extra["score"] = values.clean_json(fields["score"])  # A verdict in words.
    return Review(
        text=values.clean(text),
        sentences=None if sentences is None else tuple(_span(s, len(text)) for s in sentences),
        tags=None if labels is None else tuple(_tag(label, len(text)) for label in labels),
        id=values.text(fields.get("id")).strip()[:200],
        score=score,
        extra=context.admitted(extra),
    )


def _split(record: dict[str, Any], known: tuple[str, ...]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Part the known fields, in any letter case, from the rest."""
    fields, extra = {}, {}
    for name, value in record.items():
        key = values.key(name)
        if name in known or (key in known and key not in record):
            fields[key] = value
        else:
            extra[name] = value
    return fields, values.clean_json(extra)


def _list(fields: dict[str, Any], name: str) -> list[Any] | None:
    listed = fields.get(name)
    if not isinstance(listed, list | None):
        raise InputError(f'"{name}" must be a list')
    return listed


def _tag(label: Any, length: int) -> Tag:
    # A list in Parquet cannot mix numbers and text.
    if isinstance(label, dict) and label.keys() >= {"start", "end", "label"}:
        label = [label["start"], label["end"], label["label"]]
    if not (isinstance(label, list) and len(label) == 3 and isinstance(label[2], str)):
        raise InputError(
            f'a label must look like [0, 22, "clarity_positive"], not {values.shown(label)}'
        )
    return Tag(*_span(label[:2], length), *values.tag_name(label[2]))


def _span(span: Any, length: int) -> Span:
    if not (isinstance(span, list) and len(span) == 2):
        raise InputError(f"a span must look like [0, 22], not {values.shown(span)}")
    start, end = _offset(span[0]), _offset(span[1])
    if start >= end:
        raise InputError(f"the span [{start}, {end}] does not end after it starts")
    if start < 0 or end > length:
        raise InputError(
            f"the span [{start}, {end}] lies outside the text, which has {length} characters"
        )
    return start, end


def _offset(value: Any) -> int:
    if type(value) is int:
        return value
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        return int(value)
    raise InputError(f"an offset must be a whole number, not {values.shown(value)}")
