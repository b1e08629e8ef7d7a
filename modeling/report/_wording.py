"""The words that every display of a report shares. None of them judges a paper or a reviewer."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from corpus.pairing import normalise

if TYPE_CHECKING:
    from modeling.report._records import Finding, ReviewOutline

ADVICE = (
    "This is advice for editors only, not for authors or reviewers. It comes from a model that "
    "misses some contradictions and flags some that are not, so check it against the reviews."
)
READ, EMPTY, NOT_ENGLISH = "read", "empty", "not_english"

# Markdown's bold, but not a power such as x**2.
_BOLD = re.compile(r"(?<![\w)])\*\*(?=\S)|(?<=\S)\*\*(?![\w(])|(?<=[:.])\*\*")
_BOLD_BEFORE_WORD = re.compile(r"(?<=[:.])\*\*(?=\w)")


def plain(text: str) -> str:
    """A review's words without the marks for bold, of which a quotation often holds only one."""
    return _BOLD.sub("", _BOLD_BEFORE_WORD.sub(" ", text))


def aspect_name(aspect: str) -> str:
    """An aspect as it is written within a sentence."""
    return aspect.replace("_", " ")


def review_name(index: int) -> str:
    """People count reviews from one; the report's `review` counts from zero."""
    return f"Review {index + 1}"


def neutral_note(finding: "Finding", *, names: Sequence[str] | None = None) -> str:
    """A message that opens a discussion. `names` replaces "Review 1", by the review's index.

    It quotes the comments in the reviews' order, and says nothing of the model or its scores.
    """
    quotations = [
        f"{names[comment.review] if names else review_name(comment.review)}: "
        f"\u201c{normalise(comment.plain)}\u201d"
        for comment in (finding.first, finding.second)
    ]
    return "\n\n".join(
        [
            f"Two of the reviews seem to differ on {aspect_name(finding.aspect)}.",
            *quotations,
            "Could you each read the other's comment, and say whether you see this differently "
            "or are speaking of different things?",
        ]
    )


def statements(reviews: Sequence["ReviewOutline"], *, found: bool) -> tuple[str, ...]:
    """What an editor must know of a paper besides its findings."""
    if not reviews:
        return ("This paper has no reviews, so there is nothing to compare.",)
    said = []
    for status, one, several in (
        (EMPTY, "is empty", "are empty"),
        (NOT_ENGLISH, "is not in English and was left out", "are not in English and were left out"),
    ):
        numbers = [str(n) for n, review in enumerate(reviews, 1) if review.status == status]
        if len(numbers) == 1:
            said.append(f"Review {numbers[0]} {one}.")
        elif numbers:
            said.append(f"Reviews {', '.join(numbers[:-1])} and {numbers[-1]} {several}.")
    if len(reviews) == 1:
        said.append("This paper has only one review, so there is nothing to compare.")
    elif sum(review.status == READ for review in reviews) < 2:
        said.append("Fewer than two reviews could be read, so nothing was compared.")
    elif not found:
        said.append("No contradiction was found. The reviewers may still disagree.")
    return tuple(said)
