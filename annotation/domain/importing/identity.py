"""Telling which stored pair an arriving one is, among those with the same texts and aspect."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Address:
    """Where a pair is: its `pair_id` and `line_pair`, and the reviews that its texts are in."""

    number: int | None
    line_pair: str
    reviews: frozenset[int] | None
    # Given by a pairs file, whose `line_pair` tells pairs apart. One made from tags may shift.
    named: bool


def match(arriving: Sequence[Address], stored: Sequence[Address]) -> dict[int, int]:
    """Map places in `arriving` to places in `stored`, one to one, the closest matches first."""
    matches: dict[int, int] = {}
    taken: set[int] = set()
    for test in _TESTS:
        for i, new in enumerate(arriving):
            if i not in matches:
                found = (j for j, old in enumerate(stored) if j not in taken and test(new, old))
                if (j := next(found, None)) is not None:
                    matches[i] = j
                    taken.add(j)
    return matches


def _same_reviews(new: Address, old: Address) -> bool:
    if new.number is None or old.number is None or new.number == old.number:
        return True
    # Files number review pairs differently, and a late review renumbers them.
    return new.reviews is not None and new.reviews == old.reviews


_TESTS: tuple[Callable[[Address, Address], bool], ...] = (
    lambda new, old: (new.number, new.line_pair) == (old.number, old.line_pair),
    lambda new, old: _same_reviews(new, old) and new.line_pair == old.line_pair,
    lambda new, old: (
        _same_reviews(new, old)
        and not (new.named and new.line_pair and old.named and old.line_pair)
    ),
)
