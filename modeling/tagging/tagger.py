"""A trained tagger: the aspects and sentiments of each sentence, and why."""

import hashlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.special import expit

from corpus.records import SENTIMENTS, SUMMARY, Paper, Review, Span, Tag
from modeling.cards import TAGGER, Card, read_card, starter_folder
from modeling.device import choose_device, describe_device
from modeling.neural.batching import Progress
from modeling.neural.calibration import saved_calibration
from modeling.neural.embedding import embed
from modeling.neural.network import Network
from modeling.neural.storage import load_network, saved_settings
from modeling.settings import TaggerSettings
from modeling.tagging._heads import make_head
from modeling.tagging._reading import Reading, read
from modeling.tagging._sentences import CATEGORIES, sentences_of, sentiments, spans_of

_PAPERS_AT_ONCE = 64
# Below this an aspect's attention is not trained, and its key words mean nothing.
_LEAST_EXPLAINED = 0.1


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    """One sentence's tags. All offsets are into the review's text.

    `probabilities` has every tag's name, such as `clarity_positive` and `summary`. `tags` are the
    decisions. `key_words` has the aspects that are at all likely, if the tagger is MIMLLN.
    """

    start: int
    end: int
    tags: tuple[Tag, ...]
    probabilities: dict[str, float]
    key_words: dict[str, tuple[Span, ...]]


class Tagger:
    """Get one from `load_tagger`. `thresholds` has the probability from which each aspect holds."""

    def __init__(self, network: Network, card: Card) -> None:
        self.card = card
        self.device_name = describe_device(network.device)
        self._network = network
        self._context = saved_settings(card, TaggerSettings).context
        self._calibrations = {name: saved_calibration(card, name) for name in CATEGORIES}
        self.thresholds = {name: own.threshold for name, own in self._calibrations.items()}

    def predict(
        self, reviews: Sequence[Review], *, progress: Progress | None = None
    ) -> list[list[TaggedSentence]]:
        """Every sentence of each review: its own `sentences` if it has them."""
        spans = [spans_of(review) for review in reviews]
        sentences = [
            sentence
            for review, own in zip(reviews, spans, strict=True)
            for sentence in sentences_of(review.text, own, self._context)
        ]
        readings = iter(read(self._network, sentences, progress))
        return [[self._decide(span, next(readings)) for span in own] for own in spans]

    def tag(self, papers: Iterable[Paper], *, explain: bool = False) -> Iterator[Paper]:
        """Stream papers with `sentences` filled in, and predicted tags in place of any others.

        `explain` adds `key_words` to each review's `extra`: a start, an end and an aspect for each.
        """
        remaining = iter(papers)
        while some := list(itertools.islice(remaining, _PAPERS_AT_ONCE)):
            found = iter(self.predict([review for paper in some for review in paper.reviews]))
            for paper in some:
                reviews = (_with_tags(review, next(found), explain) for review in paper.reviews)
                yield replace(paper, reviews=tuple(reviews))

    def encode(self, texts: Sequence[str], *, progress: Progress | None = None) -> np.ndarray:
        """Like `Encoder.encode`, from the encoder as it was tuned for tagging."""
        network = self._network
        return embed(
            network.tokenizer, network.encoder, texts, device=network.device, progress=progress
        )

    @cached_property
    def key(self) -> str:
        """A name for caches of this model's vectors. No two trainings give the same card."""
        return hashlib.sha256(self.card.to_json().encode()).hexdigest()[:32]

    def _decide(self, span: Span, reading: Reading) -> TaggedSentence:
        logits = reading.logits()
        given_aspect = expit(sentiments(logits))
        tags, probabilities, key_words = [], {}, {}
        has_words = any(character.isalnum() for character in reading.text)
        for number, (aspect, calibration) in enumerate(self._calibrations.items()):
            probability = float(calibration.apply(logits[number])) if has_words else 0.0
            shares = {"": 1.0}
            if aspect != SUMMARY:
                shares = dict(zip(SENTIMENTS, given_aspect[number].tolist(), strict=True))
            for sentiment, share in shares.items():
                tag = Tag(*span, aspect, sentiment)
                probabilities[tag.name] = probability * share
                if probability >= calibration.threshold and share >= min(0.5, max(shares.values())):
                    tags.append(tag)
            is_likely = probability >= min(_LEAST_EXPLAINED, calibration.threshold)
            if is_likely and (words := reading.key_words(number)):
                key_words[aspect] = tuple((span[0] + start, span[0] + end) for start, end in words)
        return TaggedSentence(*span, tuple(tags), probabilities, key_words)


def load_tagger(
    folder: str | Path | None = None, *, device: str | None = None, exact: bool = False
) -> Tagger:
    """Load a saved tagger, or the starter. `exact` computes in float32, which is slower."""
    path = starter_folder(TAGGER) if folder is None else Path(folder)
    card = read_card(path, kind=TAGGER)
    device = choose_device(device)
    network = load_network(path, saved_settings(card, TaggerSettings), make_head)
    network.prepare_inference(device, exact=exact)
    return Tagger(network, card)


def _with_tags(review: Review, sentences: list[TaggedSentence], explain: bool) -> Review:
    # Earlier key words explain the tags that these replace.
    extra = {name: value for name, value in review.extra.items() if name != "key_words"}
    if explain:
        extra["key_words"] = [
            (*span, aspect)
            for sentence in sentences
            for aspect in dict.fromkeys(tag.aspect for tag in sentence.tags)
            for span in sentence.key_words.get(aspect, ())
        ]
    return replace(
        review,
        extra=extra,
        sentences=tuple((sentence.start, sentence.end) for sentence in sentences),
        tags=tuple(tag for sentence in sentences for tag in sentence.tags),
    )
