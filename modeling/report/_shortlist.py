"""Which pairs of comments are worth the classifier's time.

The tagger's probabilities are passed on, not its decisions, so one doubtful tag hides no pair.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from corpus.pairing import normalise
from corpus.records import ASPECTS, SENTIMENTS, Pair, Paper
from modeling.report._records import Comment

if TYPE_CHECKING:
    from modeling.tagging.tagger import TaggedSentence

Sentences = Sequence["TaggedSentence"]


@dataclass(frozen=True, slots=True)
class Candidate:
    """`tagged` is the probability that one comment praises the aspect and the other faults it."""

    aspect: str
    first: Comment
    second: Comment
    tagged: float

    def pair(self, paper_id: str) -> Pair:
        a, b = self.first, self.second
        return Pair(paper_id, a.text, b.text, self.aspect, a.sentiment, b.sentiment)


def shortlist(paper: Paper, sentences: Sequence[Sentences], *, least: float) -> list[Candidate]:
    """The candidates across every two reviews whose `tagged` reaches `least`, highest first."""
    found = []
    for aspect in ASPECTS:
        sides = [
            list(_comments(paper, sentences, aspect, sentiment, least)) for sentiment in SENTIMENTS
        ]
        for (p, a), (q, b) in itertools.product(*sides):
            # Two reviews may quote one sentence, of the paper or of a form.
            if a.review != b.review and p * q >= least and a.text != b.text:
                first, second = (a, b) if a.review < b.review else (b, a)
                found.append(Candidate(aspect, first, second, p * q))
    return sorted(found, key=lambda candidate: -candidate.tagged)


def _comments(
    paper: Paper, sentences: Sequence[Sentences], aspect: str, sentiment: str, least: float
) -> Iterator[tuple[float, Comment]]:
    """A sentence that its review repeats counts once."""
    for index, (review, own) in enumerate(zip(paper.reviews, sentences, strict=True)):
        seen = set()
        for sentence in own:
            probability = sentence.probabilities[f"{aspect}_{sentiment}"]
            text = review.text[sentence.start : sentence.end]
            if probability >= least and normalise(text) not in seen:
                seen.add(normalise(text))
                yield probability, Comment(index, sentence.start, sentence.end, text, sentiment)
