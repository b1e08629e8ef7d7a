"""From tagged reviews to candidate pairs, and what makes two pairs the same."""

import functools
import hashlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from corpus.records import Pair, Paper, Tag


@dataclass(frozen=True, slots=True)
class Candidate:
    """A pair, with the reviews (by index in the paper) and the tags that it was made from."""

    pair: Pair
    first_review: int
    second_review: int
    first_tag: Tag
    second_tag: Tag


def review_pairs(review_count: int) -> dict[int, tuple[int, int]]:
    """Map each `pair_id` to its two reviews, in the order (0, 1), (0, 2), (1, 2)."""
    return dict(enumerate(itertools.combinations(range(review_count), 2), 1))


def candidates(paper: Paper) -> Iterator[Candidate]:
    """Yield every two comments of different reviews with one aspect and opposite sentiments."""
    for pair_id, (first, second) in review_pairs(len(paper.reviews)).items():
        one, other = paper.reviews[first], paper.reviews[second]
        tag_pairs = itertools.product(enumerate(one.tags or ()), enumerate(other.tags or ()))
        for (i, a), (j, b) in tag_pairs:
            if a.aspect != b.aspect or a.sentiment == b.sentiment:
                continue
            hypothesis, premise = one.text[a.start : a.end], other.text[b.start : b.end]
            if hypothesis.strip() and premise.strip():
                pair = Pair(
                    paper_id=paper.id,
                    pair_id=pair_id,
                    hypothesis=hypothesis,
                    premise=premise,
                    aspect=a.aspect,
                    s1=a.sentiment,
                    s2=b.sentiment,
                    line_pair=f"({i}, {j})",
                    origin=paper.origin,
                )
                yield Candidate(pair, first, second, a, b)


def normalise(text: str) -> str:
    """Collapse each run of whitespace to one space."""
    # The space is the only printable whitespace, and most comments have nothing to collapse.
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(text.split())


def comment_key(text: str) -> str:
    """A short name for a comment's text, whatever its whitespace."""
    return _digest(normalise(text))


def content_key(pair: Pair) -> str:
    """A short name for a pair's aspect, sentiments and texts, whichever comment comes first.

    With the paper and the review pair, this is the pair's identity.
    """
    return _content_key(pair.aspect, pair.s1, pair.hypothesis, pair.s2, pair.premise)


# A pair's votes come together, and an import asks for each key several times.
@functools.lru_cache(maxsize=256)
def _content_key(aspect: str, s1: str, hypothesis: str, s2: str, premise: str) -> str:
    sides = sorted([f"{s1} {normalise(hypothesis)}", f"{s2} {normalise(premise)}"])
    return _digest("\n".join([aspect, *sides]))


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
