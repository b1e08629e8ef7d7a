"""Which findings repeat one disagreement."""

import re
from collections.abc import Sequence
from dataclasses import replace

from modeling.report._records import Comment, Finding

# The share of their words that two comments of one review must have in common to be one remark.
_RESTATED = 0.6


def grouped(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """Number the groups of findings that come likeliest first.

    Findings on one aspect are one disagreement if a chain of shared comments joins them. One
    that only repeats a likelier finding's two comments under another aspect goes with that one.
    """
    distinct = without_repeats(findings)
    numbers = {
        _places(distinct[row]): number
        for number, chain in enumerate(_chains(distinct), 1)
        for row in chain
    }
    return tuple(replace(finding, group=numbers[_places(finding)]) for finding in findings)


def without_repeats(findings: Sequence[Finding]) -> list[Finding]:
    """The first finding on each two comments, whatever its aspect."""
    first = {_places(finding): finding for finding in reversed(findings)}
    return [finding for finding in findings if first[_places(finding)] is finding]


def _chains(findings: Sequence[Finding]) -> list[list[int]]:
    words = {c: set(re.findall(r"\w+", c.text.lower())) for f in findings for c in _comments(f)}

    def is_one_remark(a: Comment, b: Comment) -> bool:
        is_one_side = (a.review, a.sentiment) == (b.review, b.sentiment)
        return is_one_side and len(words[a] & words[b]) >= _RESTATED * len(words[a] | words[b])

    def are_linked(one: Finding, other: Finding) -> bool:
        return one.aspect == other.aspect and any(
            is_one_remark(a, b) for a in _comments(one) for b in _comments(other)
        )

    chains, left = [], list(range(len(findings)))
    while left:
        chain = [left.pop(0)]
        # The loop also visits the rows that it adds.
        for row in chain:
            linked = {other for other in left if are_linked(findings[row], findings[other])}
            left = [other for other in left if other not in linked]
            chain.extend(sorted(linked))
        chains.append(chain)
    return chains


def _comments(finding: Finding) -> tuple[Comment, Comment]:
    return finding.first, finding.second


def _places(finding: Finding) -> tuple[tuple[int, int], ...]:
    return tuple((comment.review, comment.start) for comment in _comments(finding))
