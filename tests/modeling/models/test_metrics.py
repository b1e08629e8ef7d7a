import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn import metrics as reference

from modeling.metrics import Estimate, f1_score, macro_f1, pair_scores
from modeling.neural.calibration import Calibration, calibrate

ROWS = st.lists(st.tuples(st.booleans(), st.sampled_from([0, 0.2, 0.5, 0.7, 1])), max_size=30)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(ROWS)
def test_scores_are_scikit_learns(rows):
    truth, probabilities = zip((True, 0.2), (False, 0.2), *rows, strict=True)
    predicted = np.array(probabilities) >= 0.5
    scores = pair_scores(truth, probabilities, ["p"] * len(truth))
    expected = reference.precision_recall_fscore_support(
        truth, predicted, average="macro", zero_division=0
    )
    found = (scores.precision.value, scores.recall.value, scores.f1.value)
    assert found == pytest.approx(expected[:3])
    assert macro_f1(truth, predicted) == scores.f1.value
    assert f1_score(truth, predicted) == pytest.approx(reference.f1_score(truth, predicted))
    assert scores.accuracy.value == pytest.approx(reference.accuracy_score(truth, predicted))
    assert scores.average_precision.value == pytest.approx(
        reference.average_precision_score(truth, probabilities)
    )


def test_what_is_undefined_is_none():
    scores = pair_scores([False, False], [0.1, 0.9], ["p", "p"])
    assert (scores.f1, scores.average_precision) == (Estimate(None), Estimate(None))
    assert scores.accuracy == Estimate(0.5)
    assert pair_scores([], [], []).accuracy == Estimate(None)
    assert f1_score([False], [False]) is None


def test_intervals_draw_papers_and_not_pairs():
    truth, probabilities = [True] * 200, [1] * 100 + [0] * 100
    two_papers = pair_scores(truth, probabilities, [0] * 100 + [1] * 100).accuracy
    many_papers = pair_scores(truth, probabilities, range(200)).accuracy
    assert two_papers == Estimate(0.5, 0, 1)
    assert (many_papers.low, many_papers.high) == pytest.approx((0.43, 0.57), abs=0.01)


def test_calibration_undoes_overconfidence_and_finds_the_best_threshold():
    random = np.random.default_rng(0)
    honest = random.normal(-2, 2, 20_000)
    truth = random.random(len(honest)) < expit(honest)
    fitted = calibrate(3 * honest + 3, truth, macro=False)
    assert (fitted.slope, fitted.intercept) == pytest.approx((1 / 3, -1), abs=0.04)
    # For calibrated probabilities the best threshold is half of the best F1.
    best = f1_score(truth, expit(honest) >= fitted.threshold)
    assert fitted.threshold == pytest.approx(best / 2, abs=0.015)


def test_one_class_leaves_the_networks_answers_alone():
    assert calibrate(np.array([-1.0, 2.0]), np.array([False, False]), macro=True) == Calibration()
