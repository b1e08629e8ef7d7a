"""Invented papers, and reports on them that need no model."""

from corpus.records import Paper, Review
from modeling.report import Comment, Finding, Report, ReviewOutline, Stance

PRAISE = "The paper is clearly written."
COMPLAINTS = ("I could not follow the argument.", "The notation is a mess.")
PAPER = Paper(
    "p1",
    (Review(f"It studies tides. {PRAISE}", score=8), Review(" ".join(COMPLAINTS), score=3)),
    title="On tides",
)


def paper(*texts, id="p"):
    return Paper(id, tuple(map(Review, texts)))


def comment(paper, review, text, sentiment):
    start = paper.reviews[review].text.index(text)
    return Comment(review, start, start + len(text), text, sentiment)


def finding(complaint, probability, severity, *, paper=PAPER, praise=PRAISE, flagged=True):
    sides = comment(paper, 0, praise, "positive"), comment(paper, 1, complaint, "negative")
    return Finding("clarity", probability, severity, 1, *sides, flagged)


REPORT = Report(
    "p1",
    (finding(COMPLAINTS[0], 0.9, "high"), finding(COMPLAINTS[1], 0.5, "low")),
    (
        ReviewOutline(score=8, stances={"clarity": Stance(1, 0)}),
        ReviewOutline(score=3, stances={"clarity": Stance(0, 2)}),
    ),
    "On tides",
)
QUIET_PAPER = paper("Fine.", "Good.", id="p0")
QUIET_REPORT = Report("p0", (), (ReviewOutline(), ReviewOutline()))


def saying(text):
    """A report and its paper, whose id, title and two comments are all this text."""
    own = Paper(text, (Review(text, id=text), Review(text)), title=text)
    found = finding(text, 0.9, "high", paper=own, praise=text)
    return [Report(text, (found,), REPORT.reviews, text)], [own]
