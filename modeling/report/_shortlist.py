"""Which pairs of comments are worth the classifier's time.

The tagger's probabilities are passed on, not its decisions, so one doubtful tag hides no pair.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from corpus.pairing import normalise
from corpus.records import ASPECTS, SENTIMENTS, Pair, Paper
from modeling.report._lead_ins import is_lead_in
from modeling.report._records import Comment

if TYPE_CHECKING:
    from modeling.tagging.tagger import TaggedSentence

Sentences = Sequence["TaggedSentence"]

# "The results are convincing" and "more experiments are needed" disagree, but one is tagged
# soundness and the other substance. So one of the two comments may have a related aspect instead.
_RELATED = (
    ("soundness", "substance", "meaningful_comparison"),
    ("motivation", "originality"),
    ("clarity", "replicability"),
)
RELATED_SHARE = 0.25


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
        for (p, loose_p, a), (q, loose_q, b) in itertools.product(*sides):
            tagged = max(p * loose_q, loose_p * q)
            # Two reviews may quote one sentence, of the paper or of a form.
            if a.review != b.review and tagged >= least and a.text != b.text:
                first, second = (a, b) if a.review < b.review else (b, a)
                found.append(Candidate(aspect, first, second, tagged))
    return sorted(found, key=lambda candidate: -candidate.tagged)


def _comments(
    paper: Paper, sentences: Sequence[Sentences], aspect: str, sentiment: str, least: float
) -> Iterator[tuple[float, float, Comment]]:
    """Each comment after its tag's probability, and that with related aspects allowed.

    A sentence that its review repeats counts once.
    """
    related = [f"{a}_{sentiment}" for group in _RELATED if aspect in group for a in group]
    for index, (review, own) in enumerate(zip(paper.reviews, sentences, strict=True)):
        seen = set()
        for sentence in own:
            probability = sentence.probabilities[f"{aspect}_{sentiment}"]
            nearest = max(sentence.probabilities[name] for name in related)
            loose = max(probability, RELATED_SHARE * nearest)
            text = review.text[sentence.start : sentence.end]
            if loose >= least and normalise(text) not in seen and not is_lead_in(text):
                seen.add(normalise(text))
                comment = Comment(index, sentence.start, sentence.end, text, sentiment)
                yield probability, loose, comment
