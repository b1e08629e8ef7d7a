"""The training papers' sentences, recombined into new texts and pairs for a teacher to label."""

import random
from collections.abc import Sequence
from dataclasses import replace

from corpus.pairing import normalise
from corpus.records import SUMMARY, Pair, Paper
from modeling.tagging._sentences import Sentence, labelled_sentences

_OPPOSITE = {"positive": "negative", "negative": "positive"}


class Comments:
    """Every draw takes its own `random.Random`, so that a seed gives the same texts again."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._by_paper = {
            paper.id: [sentence for sentence, _ in labelled_sentences([paper], "heading")]
            for paper in papers
        }
        self.sentences = [sentence for own in self._by_paper.values() for sentence in own]
        self._words = [word for sentence in self.sentences for word in sentence.text.split()]
        self._tagged: list[tuple[str, str, str, str]] = []
        # Texts by aspect, sentiment and paper. An empty paper id stands for all papers.
        self._texts: dict[tuple[str, str, str], list[str]] = {}
        for paper in papers:
            for review in paper.reviews:
                for tag in (tag for tag in review.tags or () if tag.aspect != SUMMARY):
                    text = normalise(review.text[tag.start : tag.end])
                    self._tagged.append((paper.id, tag.aspect, tag.sentiment, text))
                    for paper_id in (paper.id, ""):
                        self._texts.setdefault((tag.aspect, tag.sentiment, paper_id), []).append(
                            text
                        )
        self._tags = [key for key in self._texts if not key[2]]

    def pair(self, chance: random.Random) -> Pair:
        """A tagged comment and an opposite one, half the time from the same paper if it has one."""
        paper_id, aspect, sentiment, text = chance.choice(self._tagged)
        opposite = _OPPOSITE[sentiment]
        near = self._texts.get((aspect, opposite, paper_id)) if chance.random() < 0.5 else None
        other = chance.choice(near or self._texts[aspect, opposite, ""])
        return Pair(paper_id, text, other, aspect, sentiment, opposite)

    def mistagged_pair(self, chance: random.Random) -> Pair:
        """A pair with a comment that has its tag's opposite sentiment, or not its aspect."""
        pair = self.pair(chance)
        if chance.random() < 0.3:
            return replace(pair, hypothesis=chance.choice(self._texts[pair.aspect, pair.s2, ""]))
        rightful = self._texts[pair.aspect, pair.s1, ""]
        while True:
            # From the same paper too, or shared words alone would mark a pair as well tagged.
            sentences = chance.choice([self._by_paper[pair.paper_id], self.sentences])
            if (text := normalise(chance.choice(sentences).text)) not in rightful:
                return replace(pair, hypothesis=text)

    def varied_pair(self, chance: random.Random, *, mistagged: bool = False) -> Pair:
        """A pair whose comments are often changed, so that they cannot be learned by heart."""
        pair = self.mistagged_pair(chance) if mistagged else self.pair(chance)
        hypothesis, premise = (
            self._vary(text, chance.choice(self._texts[pair.aspect, sentiment, ""]), chance)
            if chance.random() < 0.45
            else text
            for text, sentiment in ((pair.hypothesis, pair.s1), (pair.premise, pair.s2))
        )
        return replace(pair, hypothesis=hypothesis, premise=premise)

    def varied_sentence(self, chance: random.Random) -> Sentence:
        """A changed sentence. Half start from a tagged one, which favours the rare tags."""
        sentence = chance.choice(self.sentences)
        text, other = sentence.text, chance.choice(self.sentences).text
        if (way := chance.random()) < 0.25:
            text = chance.choice(self._texts[chance.choice(self._tags)])
        elif way < 0.5:
            *_, text = chance.choice(self._tagged)
        return Sentence(self._vary(text, other, chance), sentence.context)

    def _vary(self, text: str, other: str, chance: random.Random) -> str:
        """Splice two texts, keep a part of one, or swap a few of its words."""
        words, others, way = text.split(), other.split(), chance.random()
        if way < 0.5:
            first, second = chance.sample([words, others], 2)
            words = first[: _cut(first, chance)] + second[_cut(second, chance) :]
        elif way < 0.7:
            cut = _cut(words, chance)
            words = words[:cut] if 2 * cut > len(words) else words[cut:]
        else:
            words = [chance.choice(self._words) if chance.random() < 0.15 else w for w in words]
        return " ".join(words) or text


def _cut(words: list[str], chance: random.Random) -> int:
    return round(len(words) * chance.uniform(0.25, 0.75))
