"""A report as plain records, and as JSON."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from corpus.records import ASPECTS, SEVERITIES
from modeling.report._wording import ADVICE, READ, plain, statements

# As in "1 - The paper is clear", where it would be taken for a score.
_ITEM_NUMBER = re.compile(r"\A\d{1,2}(?: - |\u3001)(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class Comment:
    """A span of a review. `review` is the review's index in its paper."""

    review: int
    start: int
    end: int
    text: str
    sentiment: str = ""

    @property
    def plain(self) -> str:
        """The text as displays show it."""
        return _ITEM_NUMBER.sub("", plain(self.text))


@dataclass(frozen=True, slots=True)
class Finding:
    """Two comments that may contradict each other. `first` is in the earlier review.

    Findings that repeat one disagreement share a `group`, numbered from 1, likeliest first.
    Only `top` gives findings that are not `flagged`: they are below the threshold.
    """

    aspect: str
    probability: float
    severity: str
    group: int
    first: Comment
    second: Comment
    flagged: bool = True


@dataclass(frozen=True, slots=True)
class Stance:
    """A cell of the grid: how many of a review's comments praise and criticise an aspect."""

    positive: int = 0
    negative: int = 0

    @property
    def name(self) -> str:
        """`positive`, `negative`, `mixed`, or empty where the review is silent."""
        if self.positive and self.negative:
            return "mixed"
        return "positive" if self.positive else "negative" if self.negative else ""


@dataclass(frozen=True, slots=True)
class ReviewOutline:
    """A row of the grid. `status` is `read`, `empty` or `not_english`; `score` is the review's."""

    status: str = READ
    id: str = ""
    score: float | None = None
    stances: dict[str, Stance] = field(default_factory=dict)

    def stance(self, aspect: str) -> Stance:
        """The cell for any aspect, even one that the review is silent on."""
        return self.stances.get(aspect, Stance())


@dataclass(frozen=True, slots=True)
class Report:
    """One paper's findings, likeliest first, and an outline of each review in the paper's order."""

    id: str
    contradictions: tuple[Finding, ...] = ()
    reviews: tuple[ReviewOutline, ...] = ()
    title: str = ""

    @property
    def groups(self) -> list[list[Finding]]:
        """The findings as displays fold them. Each group's first is its likeliest."""
        groups: dict[int, list[Finding]] = {}
        for finding in self.contradictions:
            groups.setdefault(finding.group, []).append(finding)
        return list(groups.values())

    @property
    def disagreement(self) -> float:
        """For ranking papers: each flagged group's probability times its severity, summed.

        Low counts 1, medium 2 and high 3. A group counts once, by its likeliest finding.
        """
        leading = [group[0] for group in self.groups if group[0].flagged]
        return round(sum(f.probability * (SEVERITIES.index(f.severity) + 1) for f in leading), 2)

    @property
    def aspects(self) -> list[str]:
        """The aspects with a flagged finding, in the grid's order."""
        disputed = {finding.aspect for finding in self.contradictions if finding.flagged}
        return [aspect for aspect in ASPECTS if aspect in disputed]

    @property
    def scores(self) -> list[float]:
        """The scores that the reviewers gave the paper, lowest first."""
        return sorted(review.score for review in self.reviews if review.score is not None)

    @property
    def score_spread(self) -> float | None:
        """The highest score less the lowest, if there are two."""
        scores = self.scores
        return round(scores[-1] - scores[0], 6) if len(scores) > 1 else None

    @property
    def is_compared(self) -> bool:
        """Whether two reviews could be read. If not, having no finding means nothing."""
        return sum(review.status == READ for review in self.reviews) > 1

    @property
    def statements(self) -> tuple[str, ...]:
        """Plain sentences on reviews that were left out, and on why nothing is listed."""
        return statements(self.reviews, found=bool(self.aspects))

    def disputes(self, review: int, aspect: str) -> bool:
        """Whether a flagged finding touches this cell of the grid."""
        return self.finding_at(review, aspect) is not None

    def finding_at(self, review: int, aspect: str) -> Finding | None:
        """The likeliest flagged finding that touches this cell of the grid."""
        own = (f for f in self.contradictions if f.flagged and f.aspect == aspect)
        return next((f for f in own if review in (f.first.review, f.second.review)), None)

    def to_json(self) -> dict[str, Any]:
        """The report's line of JSONL, as plain values."""
        return {
            "id": self.id,
            "title": self.title,
            "contradictions": [asdict(finding) for finding in self.contradictions],
            "disagreement": self.disagreement,
            "score_spread": self.score_spread,
            "reviews": [asdict(review) for review in self.reviews],
            "statements": list(self.statements),
            "advice": ADVICE,
        }

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Report":
        """The reverse of `to_json`."""
        return cls(
            id=fields["id"],
            title=fields.get("title", ""),
            contradictions=tuple(map(_finding, fields["contradictions"])),
            reviews=tuple(map(_outline, fields.get("reviews", ()))),
        )


def _finding(fields: dict[str, Any]) -> Finding:
    comments: dict[str, Any] = {side: Comment(**fields[side]) for side in ("first", "second")}
    return Finding(**fields | comments)


def _outline(fields: dict[str, Any]) -> ReviewOutline:
    stances = {aspect: Stance(**cell) for aspect, cell in fields["stances"].items()}
    return replace(ReviewOutline(**fields), stances=stances)
