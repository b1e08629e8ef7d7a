"""Finding a pair's two comments in the paper's reviews."""

import functools
import re
from dataclasses import dataclass

from annotation.domain.importing.draft import PaperDraft
from annotation.models import Review, ReviewPair
from corpus import records
from corpus.pairing import normalise
from corpus.records import Span


@dataclass(frozen=True)
class Placement:
    review_pair: ReviewPair
    first: tuple[Review, Span]
    second: tuple[Review, Span]


def place(paper: PaperDraft, pair: records.Pair) -> Placement | None:
    """Look in the review pair that `pair_id` names, and then in the others."""
    if not paper.review_pairs:
        return None
    reviews = paper.current_reviews
    hints = [int(number) for number in re.findall(r"\d{1,9}", pair.line_pair)]
    first_hint, second_hint = hints if len(hints) == 2 else (None, None)
    for couple in sorted(paper.review_pairs.values(), key=lambda c: c.number != pair.pair_id):
        one, other = reviews[couple.first], reviews[couple.second]
        for first, second in ((one, other), (other, one)):
            if (first_span := _find(first, pair.hypothesis, first_hint)) and (
                second_span := _find(second, pair.premise, second_hint)
            ):
                return Placement(couple, (first, first_span), (second, second_span))
    return None


def _find(review: Review, comment: str, hint: int | None) -> Span | None:
    """`hint` may be the comment's index among the tags, which tells a repeated sentence apart."""
    if hint is not None and hint < len(review.tags or ()):
        start, end, *_ = (review.tags or ())[hint]
        if normalise(review.text[start:end]) == normalise(comment):
            return start, end
    if (start := review.text.find(comment)) >= 0:
        return start, start + len(comment)
    # Published pairs are often lower-cased and tokenised, so ignore case and spacing.
    wanted = _squashed(comment)
    if wanted and (start := _squashed(review.text).find(wanted)) >= 0:
        offsets = [i for i, character in enumerate(review.text) if not character.isspace()]
        return offsets[start], offsets[start + len(wanted) - 1] + 1
    return None


@functools.lru_cache(maxsize=256)
def _squashed(text: str) -> str:
    # The dotted capital I alone grows when lower-cased, which would shift the offsets.
    return "".join(text.split()).replace("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "i").lower()
