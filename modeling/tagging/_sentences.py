"""Reviews as the sentences that a tagger reads, and their tags as its targets. No torch here."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from corpus.records import ASPECTS, SENTIMENTS, SUMMARY, Paper, Review, Span, Tag
from corpus.sentences import headings, split_sentences

# A tagger's outputs: each category, then each aspect's two sentiments given that aspect.
CATEGORIES = (*ASPECTS, SUMMARY)
OUTPUTS = len(CATEGORIES) + len(ASPECTS) * len(SENTIMENTS)

_CONTEXT_CHARACTERS = 120


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence's text, and what is read beside it."""

    text: str
    context: str = ""


Labelled = tuple[Sentence, np.ndarray]


def labelled_sentences(papers: Iterable[Paper], context: str) -> list[Labelled]:
    """Every sentence of the reviews that have been tagged, with its targets."""
    rows: list[Labelled] = []
    for review in (review for paper in papers for review in paper.reviews):
        if review.tags is not None:
            spans = spans_of(review)
            targets = [targets_of(tags_on(span, review.tags)) for span in spans]
            rows += zip(sentences_of(review.text, spans, context), targets, strict=True)
    return rows


def spans_of(review: Review) -> tuple[Span, ...]:
    """The review's own sentences, if it came with any."""
    return split_sentences(review.text) if review.sentences is None else review.sentences


def sentences_of(text: str, spans: tuple[Span, ...], context: str) -> list[Sentence]:
    """Give each span the context that the setting of that name asks for."""
    texts = [text[start:end] for start, end in spans]
    if context == "none":
        return [Sentence(sentence) for sentence in texts]
    contexts = [heading[:_CONTEXT_CHARACTERS] for heading in headings(text, spans)]
    if context == "neighbours":
        padded = ["", *texts, ""]
        contexts = [
            f"{heading} | {before[-_CONTEXT_CHARACTERS:]} | {after[:_CONTEXT_CHARACTERS]}"
            for heading, before, after in zip(contexts, padded, padded[2:], strict=False)
        ]
    return list(map(Sentence, texts, contexts))


def tags_on(span: Span, tags: Iterable[Tag]) -> list[Tag]:
    """The tags that belong to a sentence. ASAP-Review's cover parts of sentences, or several."""
    start, end = span
    return [
        tag
        for tag in tags
        if 2 * (min(end, tag.end) - max(start, tag.start))
        >= max(min(end - start, tag.end - tag.start), 1)
    ]


def targets_of(tags: Iterable[Tag]) -> np.ndarray:
    """One sentence's tags, laid out like a tagger's outputs."""
    targets = np.zeros(OUTPUTS, dtype=np.float32)
    for tag in tags:
        if tag.aspect in CATEGORIES:
            targets[CATEGORIES.index(tag.aspect)] = 1
        if tag.aspect in ASPECTS and tag.sentiment in SENTIMENTS:
            sentiments(targets)[ASPECTS.index(tag.aspect), SENTIMENTS.index(tag.sentiment)] = 1
    return targets


def sentiments(outputs: np.ndarray) -> np.ndarray:
    """A view of one sentence's outputs, as aspects by sentiments."""
    return outputs[len(CATEGORIES) : OUTPUTS].reshape(len(ASPECTS), len(SENTIMENTS))
