import pytest

from corpus.reading import read_papers
from modeling.report._language import status_of
from tests.shared import SHARED, needs_shared


@pytest.mark.parametrize(
    "text",
    [
        "Novel.",
        "Weak baselines, poor writing, missing ablations.",
        "See van der Berg and de la Torre for the bound on \u03b1 and \u03b2.",
        "The example \u4f60\u597d is translated wrongly in the second table.",
    ],
)
def test_terse_or_sprinkled_english_is_read(text):
    assert status_of(text) == "read"


@pytest.mark.parametrize(
    "text",
    [
        "Der Beitrag ist gut geschrieben und die Experimente sind solide.",
        "Cet article est mal écrit et la méthode n'est pas nouvelle.",
        "El artículo está bien escrito.",
        "Summary\n-------\nIl lavoro è chiaro, ma gli esperimenti non sono sufficienti.",
        "本文提出了一种基于 Transformer 的方法。实验不够充分。",
        "Summary\n-------\n実験が不十分です。\n\nWeaknesses\n----------\n新規性がない。",
        "Статья написана ясно.",
        "Tutkimus esittelee uuden menetelmän, mutta kokeet ovat puutteellisia. " * 5,
    ],
)
def test_other_languages_are_told_apart(text):
    assert status_of(text) == "not_english"


@pytest.mark.parametrize("text", ["", " \n\t", "-", "...", "\u200b", "N/A", "none."])
def test_a_review_without_words_is_empty(text):
    assert status_of(text) == "empty"


@needs_shared
def test_every_real_review_is_read():
    paths = [SHARED / "data/revci/papers-dev.jsonl", SHARED / "data/disapere/papers-train.jsonl"]
    assert {status_of(r.text) for paper in read_papers(paths) for r in paper.reviews} == {"read"}
