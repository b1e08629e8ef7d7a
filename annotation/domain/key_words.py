"""The words that led the tagger to a review's tags.

They are kept in the review's `extra`, in the form that `lockhorn tag --explain` writes, so that an
export carries them and an import brings them back. A file may hold anything under that name.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from corpus.records import Span, Tag

if TYPE_CHECKING:
    from modeling.tagging.tagger import TaggedSentence

FIELD = "key_words"
_Extra = Mapping[str, Any]


def behind(tag: Tag, extra: _Extra) -> list[Span]:
    """The tag's key words in order, as offsets into its review."""
    return sorted({(word[0], word[1]) for word in _stored(extra) or () if _explains(word, tag)})


def with_predicted(extra: _Extra, sentences: Iterable["TaggedSentence"]) -> dict[str, Any]:
    words = [
        [*span, aspect]
        for sentence in sentences
        for aspect in dict.fromkeys(tag.aspect for tag in sentence.tags)
        for span in sentence.key_words.get(aspect, ())
    ]
    return _with(extra, words)


def without_stale(extra: _Extra, before: Sequence[Tag], after: Sequence[Tag]) -> dict[str, Any]:
    """Drop the words whose tags someone changed: they explain the model's tag, and no other."""
    changed = set(before) ^ set(after)
    words = _stored(extra) or ()
    return _with(extra, [w for w in words if not any(_explains(w, tag) for tag in changed)])


def merged(
    stored: _Extra, before: Sequence[Tag] | None, arriving: _Extra, after: Sequence[Tag] | None
) -> dict[str, Any]:
    """A review's `extra` after an import. `after` is None unless the file's tags are taken."""
    extra, known = {**stored, **arriving}, _stored(stored)
    if before is None:
        return extra
    is_retagged = after is not None and set(after) != set(before)
    is_news = _stored(arriving) not in (None, known)
    if is_news and after is not None and (is_retagged or known is None):
        return extra
    # The file's words are about tags that were not taken, or came along with tags edited by hand.
    if _stored(arriving) is not None:
        del extra[FIELD]
        extra |= {FIELD: stored[FIELD]} if FIELD in stored else {}
    return extra if after is None else without_stale(extra, before, after)


def _with(extra: _Extra, words: list[list[Any]]) -> dict[str, Any]:
    """Someone's own field of the same name is never overwritten."""
    is_ours = _stored(extra) is not None if FIELD in extra else bool(words)
    return {**extra, FIELD: words} if is_ours else dict(extra)


def _stored(extra: _Extra) -> list[list[Any]] | None:
    words = extra.get(FIELD)
    if isinstance(words, list) and all(
        isinstance(word, list) and list(map(type, word)) == [int, int, str] for word in words
    ):
        return words
    return None


def _explains(word: Sequence[Any], tag: Tag) -> bool:
    start, end, aspect = word
    return bool(aspect == tag.aspect and tag.start <= start < end <= tag.end)
