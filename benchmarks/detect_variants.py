"""`detect` with one part switched off or on, by wrapping its two models."""

import itertools
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from corpus.reading import read_pairs, read_papers
from corpus.records import ASPECTS, SENTIMENTS, Pair, Paper, Review
from corpus.sentences import headings
from modeling.contradiction._labels import ordered_comments
from modeling.contradiction.classifier import Classifier, Verdict
from modeling.metrics import average_precision
from modeling.neural.pieces import MARGIN
from modeling.report._detect import Bounds, Judges, Tags
from modeling.tagging.tagger import TaggedSentence

Sentences = Sequence[TaggedSentence]
# How far a sentence's leaning to praise or fault is moved towards its neighbours'.
_NEIGHBOURS_SAY = 0.15
_LONG_PAIRS, _FILLER_WORDS = 300, 300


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

    def ceilings(self, pairs: Sequence[Pair]) -> Iterable[float]:
        if isinstance(self.inner, Bounds):
            return self.inner.ceilings(list(map(self.rewrite, pairs)))
        return [1.0] * len(pairs)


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


def on_parts(data: Path, tagger: Tags, classifier: Classifier) -> None:
    """The changes that whole reports are too few, or their comments too short, to show."""
    papers = {n: [*read_papers([data / n / "papers-dev.jsonl"])] for n in ("iclr2018", "disapere")}
    for name, own in papers.items():
        _sway_on_tags(name, own, tagger)
    long_comments(papers["iclr2018"], [*read_pairs([data / "iclr2018/pairs-dev.csv"])], classifier)


def long_comments(papers: Sequence[Paper], pairs: Sequence[Pair], classifier: Classifier) -> None:
    """Few real pairs overflow the model, so each criticism is set among words of the abstract."""
    chance = random.Random(0)
    tokenizer, limit = classifier._network.tokenizer, classifier._network.limit
    abstracts = {paper.id: paper.abstract.split() for paper in papers}
    chosen = chance.sample([pair for pair in pairs if abstracts[pair.paper_id]], _LONG_PAIRS)
    plain: list[Pair] = []
    long: list[Pair] = []
    cut: list[Pair] = []
    for pair in chosen:
        praise, criticism = ordered_comments(pair)
        words = list(itertools.islice(itertools.cycle(abstracts[pair.paper_id]), _FILLER_WORDS))
        words.insert(chance.randrange(len(words)), criticism)
        text = " ".join(words)
        room = limit - 2 * MARGIN - len(tokenizer.tokenize(praise))
        ends = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True).offset_mapping
        for own, premise in ((plain, criticism), (long, text), (cut, text[: ends[:room][-1][1]])):
            own.append(Pair("", praise, premise, pair.aspect, *SENTIMENTS))

    truth = [pair.label == "c" for pair in chosen]
    as_they_are, in_pieces, when_cut = (
        average_precision(truth, classifier.probabilities(own)) for own in (plain, long, cut)
    )
    overflow = sum(len(tokenizer(p.hypothesis, p.premise).input_ids) > limit for p in pairs)
    print(
        f"{overflow} of {len(pairs)} pairs overflow. Average precision on {len(chosen)} pairs "
        f"({sum(truth)} c): {as_they_are:.1%} as they are. Among {_FILLER_WORDS} words: "
        f"{in_pieces:.1%} read in pieces, {when_cut:.1%} cut to fit."
    )


def _sway_on_tags(name: str, papers: Sequence[Paper], tagger: Tags) -> None:
    """Sentences are many, so they show the neighbours' worth better than findings do."""
    reviews = [review for paper in papers for review in paper.reviews]
    names = [f"{aspect}_{sentiment}" for aspect in ASPECTS for sentiment in SENTIMENTS]
    tagged = tagger.predict(reviews)
    truth = [
        any((tag.start, tag.name) == (sentence.start, name) for tag in review.tags or ())
        for review, own in zip(reviews, tagged, strict=True)
        for sentence in own
        for name in names
    ]
    alone, swayed = (
        average_precision(truth, [s.probabilities[n] for own in found for s in own for n in names])
        for found in (tagged, map(_swayed, tagged))
    )
    print(f"Average precision of {name}'s tags: {alone:.1%}, and {swayed:.1%} when swayed.")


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
