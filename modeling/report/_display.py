"""What the text and HTML displays have in common: their order, their folding, and safe text."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from corpus.layout import blocks
from modeling.report._records import Comment, Finding, Report
from modeling.report._wording import plain

# Terminal controls, marks that reorder the text around them, and halves of surrogate pairs.
_CONTROL = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_RARE_BREAK = re.compile("\r\n|[\r\v\f\x85]")
# The marks that make a line a heading, which the displays show in bold instead.
_BEFORE_HEADING = re.compile(r"(?:#{1,6} )?(?:\*\*)?\Z")
_AFTER_HEADING = re.compile(r"\A(?:\*\*)?(:?)(?:\*\*)?(?:\n[-=~]{3,}(?=\n|\Z))?")


@dataclass(frozen=True, slots=True)
class Folded:
    """A group's likeliest finding, and each other comment of the group once."""

    finding: Finding
    others: tuple[Comment, ...]


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of a review, and the numbers of the disagreements that quote it."""

    start: int
    text: str
    numbers: tuple[int, ...] = ()
    is_heading: bool = False


def triage(reports: Iterable[Report]) -> list[Report]:
    """The papers whose reviewers disagree most come first. The spread of scores breaks ties."""
    return sorted(reports, key=urgency)


def urgency(report: Report) -> tuple[float, float]:
    return -report.disagreement, -(report.score_spread or 0)


def fold(group: Sequence[Finding]) -> Folded:
    comments = dict.fromkeys(comment for f in group for comment in (f.first, f.second))
    return Folded(group[0], tuple(comments)[2:])


def passages(report: Report, review: int, text: str) -> Iterator[Passage]:
    """The whole review, cut at its headings and quoted comments. Given spans may overlap."""
    quoted = {
        (comment.start, comment.end, finding.group)
        for finding in report.contradictions
        for comment in (finding.first, finding.second)
        if comment.review == review
    }
    headings = [(block.start, block.end) for block in blocks(text) if block.is_heading]
    spans = [*headings, *((start, end) for start, end, _ in quoted)]
    cuts = sorted({0, len(text), *(cut for span in spans for cut in span)})
    starts, ends = ({span[side] for span in headings} for side in (0, 1))
    for here, there in itertools.pairwise(cuts):
        numbers = {number for start, end, number in quoted if start <= here < end}
        words = text[here:there]
        if not numbers:
            words = _AFTER_HEADING.sub(r"\1", words) if here in ends else words
            words = _BEFORE_HEADING.sub("", words) if there in starts else words
        if words:
            yield Passage(here, plain(words), tuple(sorted(numbers)), (here, there) in headings)


def harmless(text: str) -> str:
    """Show each control character as a replacement mark, and each line break as one kind."""
    return _CONTROL.sub("\ufffd", _RARE_BREAK.sub("\n", text))


def one_line(text: str) -> str:
    return " ".join(harmless(text).split())


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(probability: float) -> str:
    """No finding is certain, so none is rounded up to 100%."""
    return f"{min(probability, 0.99):.0%}"


def flagged_groups(report: Report) -> int:
    return sum(group[0].flagged for group in report.groups)


def overview(reports: Sequence[Report]) -> str:
    disputed = sum(bool(report.aspects) for report in reports)
    leads = ([group[0] for group in report.groups] for report in reports)
    severe = sum(any(f.flagged and f.severity == "high" for f in own) for own in leads)
    said = f"Possible contradictions were found in {disputed:,} of {count(len(reports), 'paper')}."
    return said + (f" In {severe:,}, one is of high severity." if 0 < severe < disputed else "")
