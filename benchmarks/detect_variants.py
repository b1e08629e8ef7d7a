"""`detect` with one part switched off or on, by wrapping its two models."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from corpus.records import ASPECTS, Pair, Paper, Review
from corpus.sentences import headings
from modeling.contradiction.classifier import Verdict
from modeling.metrics import average_precision
from modeling.report._detect import Judges, Tags
from modeling.tagging.tagger import TaggedSentence

Sentences = Sequence[TaggedSentence]
# How far a sentence's leaning to praise or fault is moved towards its neighbours'.
_NEIGHBOURS_SAY = 0.15
_LONG_PAIRS, _FILLER_WORDS = 60, 220


@dataclass
class _Tagger:
    """Remembers its answers, since the variants mostly ask the same questions."""

    read: Callable[[Review], Sentences]
    known: dict[object, Sentences] = field(default_factory=dict)

    def predict(self, reviews: Sequence[Review]) -> list[Sentences]:
        for review in reviews:
            if (review.text, review.sentences) not in self.known:
                self.known[review.text, review.sentences] = self.read(review)
        return [self.known[review.text, review.sentences] for review in reviews]


@dataclass
class _Classifier:
    inner: Judges
    rewrite: Callable[[Pair], Pair] = lambda pair: pair
    known: dict[object, Verdict] = field(default_factory=dict)
    threshold: float = field(init=False)

    def __post_init__(self) -> None:
        self.threshold = self.inner.threshold

    def predict(self, pairs: Sequence[Pair]) -> list[Verdict]:
        keys = [(pair.hypothesis, pair.premise, pair.aspect, pair.s1) for pair in pairs]
        new = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in self.known}
        if new:
            verdicts = self.inner.predict([self.rewrite(pair) for pair in new.values()])
            self.known.update(zip(new, verdicts, strict=True))
        return [self.known[key] for key in keys]


def remembering(tagger: Tags, classifier: Judges) -> tuple[_Tagger, _Classifier]:
    return _Tagger(lambda review: tagger.predict([review])[0]), _Classifier(classifier)


def variants(
    tagger: Tags, classifier: Judges, papers: Sequence[Paper]
) -> dict[str, tuple[Tags, Judges]]:
    def after(change: Callable[[Sentences], Sentences]) -> Tags:
        return _Tagger(lambda review: change(tagger.predict([review])[0]))

    def without_headings(review: Review) -> Sentences:
        own = list(tagger.predict([review])[0])
        for place, heading in enumerate(headings(review.text, [(s.start, s.end) for s in own])):
            if heading:
                text = review.text[own[place].start : own[place].end]
                [[bare]] = tagger.predict([Review(text, ((0, len(text)),))])
                own[place] = replace(own[place], probabilities=bare.probabilities)
        return own

    before: dict[str, str] = {}
    for paper in papers:
        for review, own in zip(paper.reviews, tagger.predict(paper.reviews), strict=True):
            texts = [review.text[sentence.start : sentence.end] for sentence in own]
            before |= dict(zip(texts[1:], texts, strict=False))

    def with_sentence_before(pair: Pair) -> Pair:
        a, b = (f"{before.get(text, '')} {text}" for text in (pair.hypothesis, pair.premise))
        return replace(pair, hypothesis=a, premise=b)

    return {
        "The tagger's decisions, not its probabilities": (after(_decided), classifier),
        "No headings for the tagger": (_Tagger(without_headings), classifier),
        "Neighbours sway a sentence's sentiment": (after(_swayed), classifier),
        "The classifier also reads the sentence before": (
            tagger,
            _Classifier(classifier, with_sentence_before),
        ),
    }


def long_comments(papers: Sequence[Paper], pairs: Sequence[Pair], classifier: Judges) -> None:
    """Few real comments overflow the models, so criticisms are put behind words of an abstract."""
    abstracts = {paper.id: paper.abstract.split() for paper in papers}
    chosen = random.Random(0).sample([p for p in pairs if abstracts[p.paper_id]], _LONG_PAIRS)

    def precision(lengthen: Callable[[str, str], str]) -> str:
        changed = []
        for pair in chosen:
            filler = " ".join((abstracts[pair.paper_id] * _FILLER_WORDS)[:_FILLER_WORDS])
            if pair.s1 == "negative":
                changed.append(replace(pair, hypothesis=lengthen(filler, pair.hypothesis)))
            else:
                changed.append(replace(pair, premise=lengthen(filler, pair.premise)))
        found = [verdict.probability for verdict in classifier.predict(changed)]
        return f"{average_precision([pair.label == 'c' for pair in chosen], found):.1%}"

    print(
        f"Average precision on {len(chosen)} pairs: {precision(lambda _, text: text)} as they are. "
        f"Behind {_FILLER_WORDS} words: {precision(lambda filler, text: f'{filler} {text}')} read "
        f"in pieces, {precision(lambda filler, _: filler[: len(filler) // 2])} cut to fit."
    )


def _decided(sentences: Sentences) -> Sentences:
    def decide(sentence: TaggedSentence) -> dict[str, float]:
        names = {tag.name for tag in sentence.tags}
        return {name: float(name in names) for name in sentence.probabilities}

    return [replace(sentence, probabilities=decide(sentence)) for sentence in sentences]


def _swayed(sentences: Sentences) -> Sentences:
    def total(some: Sentences, sentiment: str) -> float:
        return sum(s.probabilities[f"{aspect}_{sentiment}"] for s in some for aspect in ASPECTS)

    swayed = []
    for place, sentence in enumerate(sentences):
        beside = [*sentences[max(place - 1, 0) : place], *sentences[place + 1 : place + 2]]
        praise, fault = total(beside, "positive"), total(beside, "negative")
        say, changed = _NEIGHBOURS_SAY * min(praise + fault, 1), dict(sentence.probabilities)
        for aspect in ASPECTS:
            names = f"{aspect}_positive", f"{aspect}_negative"
            both = sum(sentence.probabilities[name] for name in names)
            for name, share in zip(names, (praise, fault), strict=True):
                changed[name] += say * (both * share / (praise + fault or 1) - changed[name])
        swayed.append(replace(sentence, probabilities=changed))
    return swayed
