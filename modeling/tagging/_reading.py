"""Sentences into a tagger's network, and logits and key words out of it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpus.records import Span
from modeling.neural.batching import Progress
from modeling.neural.network import FOCUS, Network
from modeling.neural.pieces import MARGIN, Piece, split_texts
from modeling.tagging._sentences import CATEGORIES, OUTPUTS, Sentence, sentiments

_WORD = re.compile(r"\w+(?:['\u2019-]\w+)*")
_MOST_KEY_WORDS = 4
# An encoder gathers a phrase's meaning on such words too, but they explain nothing to a reader.
_FUNCTION_WORD = re.compile(
    r"(?i)an?|the|is|are|was|were|be|been|to|of|in|on|for|with|by|and|it|this|that"
)


@dataclass(frozen=True, slots=True)
class Part:
    """A piece of a sentence, and where each of its words' tokens lies in the sentence."""

    piece: Piece
    word_ends: dict[int, int]


@dataclass(frozen=True, slots=True)
class Reading:
    """The network's output for each part of one sentence."""

    text: str
    parts: list[Part]
    outputs: list[np.ndarray]

    def logits(self) -> np.ndarray:
        """Each aspect's logit and sentiments, from the part that shows that aspect most."""
        logits = self.outputs[0][:OUTPUTS].copy()
        if len(self.outputs) > 1:
            for category in range(len(CATEGORIES)):
                best = self.outputs[self._best_part(category)]
                logits[category] = best[category]
                sentiments(logits)[category : category + 1] = sentiments(best)[
                    category : category + 1
                ]
        return logits

    def key_words(self, category: int) -> list[Span]:
        """The words with most of a category's attention, in order. None without attention."""
        number = self._best_part(category)
        attention = self.outputs[number][OUTPUTS:].reshape(len(CATEGORIES), -1)[category]
        if not attention.size:
            return []
        word_at = {
            end + 1: word.span()
            for word in _WORD.finditer(self.text)
            if not _FUNCTION_WORD.fullmatch(word[0])
            for end in range(*word.span())
        }
        weights: Counter[Span] = Counter()
        for token, end in self.parts[number].word_ends.items():
            if end in word_at:
                weights[word_at[end]] += attention[token]
        ranked = weights.most_common(_MOST_KEY_WORDS)
        return sorted(span for span, weight in ranked if weight >= ranked[0][1] / 3)

    def _best_part(self, category: int) -> int:
        return int(np.argmax([output[category] for output in self.outputs]))


def split_into_parts(network: Network, sentences: Sequence[Sentence]) -> list[list[Part]]:
    """Tokenise sentences, each part of a long one with the same context."""
    tokenizer, room = network.tokenizer, network.limit - MARGIN
    contexts = [sentence.context for sentence in sentences]
    context_room = room // 3 if any(contexts) else 0
    if context_room:
        cuts = split_texts(tokenizer, contexts, context_room)
        contexts = [context[: spans[0][1]] for context, spans in zip(contexts, cuts, strict=True)]
    spans = split_texts(tokenizer, [sentence.text for sentence in sentences], room * 2 // 3)
    places = [(row, span) for row in range(len(sentences)) for span in spans[row]]
    parts: list[list[Part]] = [[] for _ in sentences]
    if not places:
        return parts
    texts = [sentences[row].text[start:end] for row, (start, end) in places]
    encoded = tokenizer(
        [
            (text, contexts[row]) if contexts[row] else text
            for text, (row, _) in zip(texts, places, strict=True)
        ],
        return_attention_mask=True,
    )
    for number, (row, (start, _)) in enumerate(places):
        tokens, text = encoded.encodings[number], texts[number]
        word_ends = {
            token: start + end
            for token, (segment, (_, end)) in enumerate(
                zip(tokens.sequence_ids, tokens.offsets, strict=True)
            )
            if segment == 0 and text[end - 1 : end].isalnum()
        }
        piece = {name: values[number] for name, values in encoded.items()}
        # Left to itself, attention settles on punctuation, which explains nothing.
        piece[FOCUS] = [int(token in word_ends or not word_ends) for token in range(len(tokens))]
        parts[row].append(Part(piece, word_ends))
    return parts


def read(
    network: Network, sentences: Sequence[Sentence], progress: Progress | None = None
) -> list[Reading]:
    """Run the network, once for each distinct sentence."""
    distinct = list(dict.fromkeys(sentences))
    parts = split_into_parts(network, distinct)
    outputs = iter(network.run([part.piece for own in parts for part in own], progress))
    readings = {
        sentence: Reading(sentence.text, own, [next(outputs) for _ in own])
        for sentence, own in zip(distinct, parts, strict=True)
    }
    return [readings[sentence] for sentence in sentences]


def read_logits(network: Network, sentences: Sequence[Sentence]) -> np.ndarray:
    """A row of logits for each sentence."""
    return np.array([reading.logits() for reading in read(network, sentences)]).reshape(-1, OUTPUTS)
