"""Invented reviews, simple enough for a tiny random transformer to learn in a second."""

import itertools
from dataclasses import replace

import torch
import transformers

from corpus.records import Pair, Paper, Review, Tag
from modeling.settings import ClassifierSettings, TaggerSettings

SUBJECTS = ("paper", "method", "proof", "idea", "model", "section")
OPINIONS = {
    "clear": ("clarity", "positive"),
    "confusing": ("clarity", "negative"),
    "novel": ("originality", "positive"),
    "old": ("originality", "negative"),
    "here": None,
}
WORDS = ("the", "is", "very", "slightly", "clarity", ".", ":", *SUBJECTS, *OPINIONS)


def save_tiny_model(folder, family="Bert", kind="Model", **config):
    vocabulary = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS)
    transformers.BertTokenizer(
        vocab={word: number for number, word in enumerate(vocabulary)}
    ).save_pretrained(folder)
    sizes = {
        "vocab_size": len(vocabulary),
        "hidden_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 64,
        "max_position_embeddings": 66,
    }
    torch.manual_seed(0)
    settings = getattr(transformers, f"{family}Config")(**sizes | config)
    getattr(transformers, family + kind)(settings).save_pretrained(folder)
    return str(folder)


def review(subject):
    text, tags = "", []
    for word, opinion in OPINIONS.items():
        sentence = f"The {subject} is {word}."
        if opinion:
            tags.append(Tag(len(text), len(text) + len(sentence), *opinion))
        text += sentence + " "
    return Review(text, tags=tuple(tags))


def papers(count=12):
    return [Paper(f"p{n}", (review(SUBJECTS[n % len(SUBJECTS)]),)) for n in range(count)]


def pair(praise, criticism, label="", *, paper="p", severity=""):
    return Pair(paper, praise, criticism, "clarity", "positive", "negative", 1, "", label, severity)


def pairs():
    """Strong criticism contradicts the praise, and severely if the praise is strong too."""
    rows = []
    for number, (one, other) in enumerate(itertools.product(SUBJECTS, SUBJECTS[:4])):
        strong = number % 2
        praise = f"The {one} is {'very ' * strong}clear."
        severity = "high" if strong else "low"
        rows += [
            pair(praise, f"The {other} is very confusing.", "c", severity=severity),
            pair(praise, f"The {other} is slightly confusing.", "n"),
        ]
    return [replace(row, paper_id=f"p{number // 2}") for number, row in enumerate(rows)]


def swapped(row):
    return replace(row, hypothesis=row.premise, premise=row.hypothesis, s1=row.s2, s2=row.s1)


_QUICK = {"batch_size": 8, "learning_rate": 5e-3, "head_learning_rate": 1e-2, "patience": 0}


def tagger_settings(base, **changes):
    return TaggerSettings(**{"base": base, "epochs": 10} | _QUICK | changes)


def classifier_settings(base, **changes):
    return ClassifierSettings(**{"base": base, "epochs": 20} | _QUICK | changes)
