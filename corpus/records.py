"""The records that every reader yields and every writer takes. Offsets count code points."""

from dataclasses import dataclass, field
from typing import Any

from corpus.errors import Origin

ASPECTS = (
    "motivation",
    "clarity",
    "soundness",
    "substance",
    "originality",
    "meaningful_comparison",
    "replicability",
)
SUMMARY = "summary"
SENTIMENTS = ("positive", "negative")
LABELS = ("c", "n", "con")
SEVERITIES = ("low", "medium", "high")

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Tag:
    """An aspect and a sentiment on a span of a review. A summary's sentiment is empty."""

    start: int
    end: int
    aspect: str
    sentiment: str = ""

    @property
    def name(self) -> str:
        """The tag as files write it, such as `clarity_positive`."""
        return f"{self.aspect}_{self.sentiment}" if self.sentiment else self.aspect


@dataclass(frozen=True, slots=True)
class Review:
    """One reviewer's text. `tags` is None until it is tagged, and empty if none applied."""

    text: str
    sentences: tuple[Span, ...] | None = None
    tags: tuple[Tag, ...] | None = None
    id: str = ""
    score: float | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Paper:
    """A submission and its reviews. `extra` keeps the fields that Lockhorn does not know."""

    id: str
    reviews: tuple[Review, ...] = ()
    title: str = ""
    abstract: str = ""
    url: str = ""
    venue: str = ""
    extra: dict[str, Any] = field(default_factory=dict)
    origin: Origin | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Pair:
    """A row of a pairs file: one person's vote if it has an annotator, else a final label.

    `hypothesis` and `premise` are the two comments, and `s1` and `s2` their sentiments.
    `pair_id` numbers the review pair within its paper, from 1.
    """

    paper_id: str
    hypothesis: str
    premise: str
    aspect: str
    s1: str
    s2: str
    pair_id: int | None = None
    line_pair: str = ""
    label: str = ""
    severity: str = ""
    annotator: str = ""
    extra: dict[str, str] = field(default_factory=dict)
    origin: Origin | None = field(default=None, compare=False)
