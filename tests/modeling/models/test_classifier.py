from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from scipy.special import logit

from modeling.active import Pool, load_features
from modeling.contradiction._labels import pool_labels
from modeling.contradiction._reading import split_into_pieces
from modeling.contradiction.classifier import load_classifier
from modeling.contradiction.nli import ZeroShotNli
from modeling.contradiction.training import train_classifier
from modeling.errors import ModelError, OneClassError, TooFewLabelsError
from modeling.neural.calibration import saved_calibration
from tests.modeling.models import invented
from tests.modeling.models.invented import pair, swapped


@pytest.fixture(scope="module")
def classifier(classifier_folder):
    return load_classifier(classifier_folder, device="cpu")


def test_a_classifier_learns_labels_and_severities(classifier):
    pairs = invented.pairs()
    verdicts = classifier.predict(pairs)
    assert [verdict.label for verdict in verdicts] == [row.label for row in pairs]
    assert [v.severity for v in verdicts if v.label == "c"] == ["low", "high"] * 12
    assert classifier.card.scores["all"]["f1"] == {"value": 1, "low": 1, "high": 1}
    assert list(classifier.card.scores) == ["all", "clarity"]


def test_the_answer_is_the_same_whichever_comment_comes_first(classifier):
    pairs = [*invented.pairs(), replace(pair("The idea", "is old"), s1="negative")]
    assert classifier.predict([swapped(row) for row in pairs]) == classifier.predict(pairs)


def test_the_answer_does_not_depend_on_the_other_pairs(classifier):
    pairs = invented.pairs()
    alone = [classifier.probabilities([row])[0] for row in pairs]
    np.testing.assert_allclose(classifier.probabilities(pairs), alone, atol=1e-3)


def test_int8_stays_close_to_float32(classifier, classifier_folder):
    exact = load_classifier(classifier_folder, device="cpu", exact=True)
    pairs = invented.pairs()
    np.testing.assert_allclose(
        classifier.probabilities(pairs), exact.probabilities(pairs), atol=0.01
    )


def test_no_pairs_give_no_verdicts(classifier):
    assert classifier.predict([]) == []


def test_every_part_of_a_long_comment_meets_every_part_of_the_other(base):
    tokenizer = transformers.AutoTokenizer.from_pretrained(base)
    question = ("clarity: ", "the " * 70 + "clear", "very " * 40 + "confusing")
    [pieces] = split_into_pieces(tokenizer, 64, [question])
    words = [tokenizer.convert_ids_to_tokens(piece["input_ids"]) for piece in pieces]
    assert len(words) == 3 * 2
    assert max(map(len, words)) <= 64
    assert sum(piece.count("the") for piece in words) == 70 * 2
    assert sum({"clear", "confusing"} <= set(piece) for piece in words) == 1


@pytest.mark.model
@pytest.mark.parametrize("lead", [0, 0.1])
def test_the_fast_learner_has_its_share_of_the_answer_and_may_limit_it(base, tmp_path, lead):
    pairs = invented.pairs()
    settings = invented.classifier_settings(base, epochs=2, fast_share=0.25, fast_lead=lead)
    card = train_classifier(pairs, pairs, settings=settings, output=tmp_path)
    blended = load_classifier(tmp_path, exact=True)
    alone = replace(
        card,
        settings=card.settings | {"fast_share": 0},
        calibration=card.calibration | {"contradiction": card.calibration["network"]},
    )
    (tmp_path / "card.json").write_text(alone.to_json())
    features = load_features()
    fast = features.starter.probabilities(Pool.of_pairs(pairs, features.encode))
    own = load_classifier(tmp_path, exact=True).probabilities(pairs)

    expected = saved_calibration(card, "contradiction").apply(
        0.75 * np.minimum(logit(own), logit(fast) + (lead or np.inf)) + 0.25 * logit(fast)
    )
    room = blended.ceilings(pairs) - blended.probabilities(pairs)
    assert (room.min() == 0) if lead else (room.min() > 0)
    np.testing.assert_allclose(blended.probabilities(pairs), expected, atol=1e-4)
    assert blended.predict(list(map(invented.swapped, pairs))) == blended.predict(pairs)
    assert blended.predict([]) == list(blended.ceilings([])) == []


def test_votes_on_one_pair_make_a_soft_label():
    vote = pair("Clear.", "Unclear.", "c", severity="high")
    votes = [vote, swapped(replace(vote, severity="low"))]
    votes += [replace(vote, label=label, severity="") for label in ("n", "n", "con", "")]
    [pooled] = pool_labels(votes)
    assert pooled.targets.tolist() == [0.5, 0.5, 0.5]
    assert pooled.weights.tolist() == [1, 0.5, 0.5]


def test_without_severities_to_learn_from_the_probability_decides(base, tmp_path):
    pairs = [replace(row, severity="") for row in invented.pairs()]
    pairs.append(pair("The idea is clear.", "very confusing " * 60, "c"))
    settings = invented.classifier_settings(base)
    card = train_classifier(pairs, pairs, settings=settings, output=tmp_path)
    assert card.calibration["severity"]["learned"] is False
    assert [v.severity for v in load_classifier(tmp_path).predict(pairs[:2])] == ["high", "low"]


def test_too_few_labels_or_one_class_are_refused_before_a_model_is_loaded(tmp_path):
    how = {"settings": invented.classifier_settings("/nowhere"), "output": tmp_path}
    pairs = invented.pairs()
    with pytest.raises(TooFewLabelsError, match=r"at least 20 different pairs .* have 5\."):
        train_classifier(pairs[:5] * 10, pairs, **how)
    with pytest.raises(OneClassError, match=r"Every training pair is labelled n\."):
        train_classifier(pairs[1::2], pairs, **how)
    with pytest.raises(TooFewLabelsError, match="validation papers have no pair labelled c,"):
        train_classifier(pairs, pairs[1::2], **how)


@pytest.mark.parametrize("position", [0, 2])
def test_zero_shot_nli_reads_the_models_own_label_order(tmp_path, position):
    labels = ["entailment", "neutral"]
    labels.insert(position, "CONTRADICTION")
    folder = invented.save_tiny_model(
        tmp_path,
        kind="ForSequenceClassification",
        id2label=dict(enumerate(labels)),
        initializer_range=0.5,
    )
    row = pair("The idea is clear.", "The proof is very confusing.")
    inputs = transformers.AutoTokenizer.from_pretrained(folder)(
        [row.hypothesis, row.premise], [row.premise, row.hypothesis], return_tensors="pt"
    )
    with torch.no_grad():
        logits = transformers.BertForSequenceClassification.from_pretrained(folder)(**inputs).logits
    expected = logits.softmax(-1)[:, position].mean().item()
    found = ZeroShotNli(folder, device="cpu").probabilities([row, swapped(row)])
    assert found.tolist() == pytest.approx([expected, expected], abs=1e-5)


def test_a_model_with_no_contradiction_label_is_not_taken_for_nli(base):
    with pytest.raises(ModelError, match=r"not an NLI model: none of its labels \(LABEL_0"):
        ZeroShotNli(base)
