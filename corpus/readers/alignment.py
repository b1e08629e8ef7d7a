"""Tags moved from a tokenised copy of a review onto the review as it was written."""

import bisect
import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from corpus.records import Tag

_LETTER = re.compile(r"[^\W_]")
_NOT_LETTERS = re.compile(r"[\W_]+")
_WORD = re.compile(r"[^\W_]+")
# difflib is quadratic at worst.
_MOST_WORDS = 5000


def letters(text: str) -> str:
    """What tokenising leaves alone: it adds spaces, and rewrites quotation marks."""
    return _NOT_LETTERS.sub("", text).lower()


def likeness(copy: str, original: str) -> float:
    """The share of words, from 0 to 1, that two texts have in common and in order."""
    matcher = _matcher(copy, original)
    return matcher.ratio() if matcher and matcher.quick_ratio() > 0.5 else 0.0


def moved(tags: Iterable[Tag], *, copy: str, original: str) -> Iterator[Tag]:
    """Yield each tag whose words are in the original, at their place there."""
    sources, targets = _places(copy, original)
    for tag in tags:
        first = bisect.bisect_left(sources, tag.start)
        last = bisect.bisect_left(sources, tag.end) - 1
        if first > last:
            continue
        start, end = targets[first], targets[last] + 1
        # Take along as much punctuation as the tag had at either end.
        for _ in "".join(copy[tag.start : sources[first]].split()):
            start -= start > 0 and _is_mark(original[start - 1])
        for _ in "".join(copy[sources[last] + 1 : tag.end].split()):
            end += end < len(original) and _is_mark(original[end])
        yield replace(tag, start=start, end=end)


def _is_mark(character: str) -> bool:
    return not character.isalnum() and not character.isspace()


def _places(copy: str, original: str) -> tuple[list[int], list[int]]:
    """The offsets of the same letters in both texts."""
    sources, targets = ([m.start() for m in _LETTER.finditer(text)] for text in (copy, original))
    if len(sources) == len(targets) and letters(copy) == letters(original):
        return sources, targets
    sources, targets = [], []
    ours, theirs = list(_WORD.finditer(copy)), list(_WORD.finditer(original))
    matcher = _matcher(copy, original)
    for i, j, size in matcher.get_matching_blocks() if matcher else ():
        for one, other in zip(ours[i : i + size], theirs[j : j + size], strict=True):
            sources += (one.start(), one.end() - 1)
            targets += (other.start(), other.end() - 1)
    return sources, targets


def _matcher(copy: str, original: str) -> difflib.SequenceMatcher[str] | None:
    ours, theirs = ([word.lower() for word in _WORD.findall(text)] for text in (copy, original))
    if max(len(ours), len(theirs)) > _MOST_WORDS:
        return None
    return difflib.SequenceMatcher(None, ours, theirs)
