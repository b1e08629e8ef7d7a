from dataclasses import replace

import numpy as np
import pytest

from corpus.records import Paper, Review, Tag
from modeling.errors import OneClassError, TooFewLabelsError
from modeling.tagging._sentences import Sentence, sentences_of, tags_on
from modeling.tagging.scores import tag_scores
from modeling.tagging.tagger import load_tagger
from modeling.tagging.training import train_tagger
from tests.modeling.models import invented


@pytest.fixture(scope="module")
def tagger(tagger_folder):
    return load_tagger(tagger_folder)


@pytest.mark.parametrize(
    "changes",
    [
        {
            "lstm_layers": 1,
            "learning_rate": 0,
            "optimiser": "adam",
            "weight_decay": 0,
            "epochs": 15,
        },
        {"architecture": "multitask"},
        {"adapter_rank": 8, "context": "neighbours"},
    ],
    ids=["the paper's MIMLLN", "multi-task", "adapters"],
)
def test_each_kind_of_tagger_learns_and_reloads(base, tmp_path, changes):
    papers, settings = invented.papers(), invented.tagger_settings(base, **changes)
    card = train_tagger(papers, papers[:6], settings=settings, output=tmp_path)
    assert card.scores["mean"]["joint_f1"]["value"] == 1
    assert card.data["train"] == {"papers": 12, "reviews": 12, "tags": 48}
    [tagged] = load_tagger(tmp_path).tag(papers[:1])
    assert tagged.reviews[0].tags == papers[0].reviews[0].tags


def test_a_sentence_comes_with_every_probability_and_its_key_words(tagger):
    text = "The idea is here. The proof is confusing."
    [[plain, critical]] = tagger.predict([Review(text)])
    assert plain.tags == ()
    assert critical.tags == (Tag(18, 41, "clarity", "negative"),)
    assert len(critical.probabilities) == 15
    assert critical.probabilities["clarity_negative"] > 0.8
    assert [text[start:end] for start, end in critical.key_words["clarity"]] == ["confusing"]


def test_the_end_of_a_sentence_longer_than_the_model_is_read(tagger):
    text = "The paper is here " * 52 + "the idea is novel."
    [[sentence]] = tagger.predict([Review(text, sentences=((0, len(text)),))])
    assert "novel" in [text[start:end] for start, end in sentence.key_words["originality"]]


def test_given_sentences_are_kept_and_old_tags_replaced(tagger):
    review = Review("The idea is old. The", ((0, 16),), (Tag(0, 3, "summary"),), id="r1")
    [paper] = tagger.tag([Paper("p", (review, Review("")), title="T")])
    assert paper == Paper(
        "p",
        (
            replace(review, tags=(Tag(0, 16, "originality", "negative"),)),
            Review("", sentences=(), tags=()),
        ),
        title="T",
    )


def test_a_sentence_without_words_has_no_tags(tagger):
    [found] = tagger.predict([Review("... \u200b", sentences=((0, 3), (4, 5), (5, 5)))])
    assert [max(sentence.probabilities.values()) for sentence in found] == [0, 0, 0]


def test_a_taggers_vectors_have_length_one(tagger):
    vectors = tagger.encode(["The idea is old.", "The idea is novel."])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), [1, 1], atol=1e-6)


def test_context_is_the_heading_and_the_sentences_on_either_side():
    text = "Weaknesses:\nIt is slow. It is old."
    spans = ((12, 23), (24, 34))
    assert sentences_of(text, spans, "none")[1] == Sentence("It is old.")
    assert sentences_of(text, spans, "heading")[1] == Sentence("It is old.", "Weaknesses")
    assert sentences_of(text, spans, "neighbours")[0].context == "Weaknesses |  | It is old."


@pytest.mark.parametrize(
    ("start", "end", "belongs"),
    [(12, 16, True), (0, 60, True), (0, 12, False), (18, 40, False), (20, 30, False)],
)
def test_a_tag_belongs_to_the_sentences_that_it_mostly_overlaps(start, end, belongs):
    assert bool(tags_on((10, 20), [Tag(start, end, "clarity", "positive")])) is belongs


def test_table_three_scores_are_counted_by_sentence():
    def paper(*sentiments):
        tags = [Tag(i, i + 1, "clarity", s) for i, s in enumerate(sentiments) if s]
        return Paper("p", (Review("abcde", tuple((i, i + 1) for i in range(5)), tuple(tags)),))

    truth = paper("positive", "positive", "negative", "negative", "")
    found = paper("positive", "negative", "negative", "", "negative")
    scores = tag_scores([truth], [found])
    assert {name: score["value"] for name, score in scores["clarity"].items()} == pytest.approx(
        {"aspect_f1": 3 / 4, "sentiment_f1": 2 / 3, "joint_f1": 1 / 2}
    )
    assert scores["mean"] == scores["clarity"]
    assert scores["soundness"]["aspect_f1"] == {"value": None, "low": None, "high": None}


def test_too_few_tags_or_one_kind_of_tag_are_refused_before_a_model_is_loaded(tmp_path):
    how = {"settings": invented.tagger_settings("/nowhere"), "output": tmp_path}
    papers = invented.papers(24)
    with pytest.raises(TooFewLabelsError, match=r"at least 20 aspect tags .* have 8\."):
        train_tagger(papers[:2], papers, **how)
    with pytest.raises(TooFewLabelsError, match="validation papers have no aspect tags"):
        train_tagger(papers, [Paper("untagged", (Review("The idea is old."),))], **how)
    alike = [Paper(p.id, (replace(p.reviews[0], tags=p.reviews[0].tags[:1]),)) for p in papers]
    with pytest.raises(OneClassError, match="Every tag is the same"):
        train_tagger(alike, papers, **how)
