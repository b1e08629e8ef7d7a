import numpy as np
import pytest
from scipy.special import expit
from sklearn.calibration import calibration_curve

from modeling.active import Bin, Promotion, calibration_bins, estimate_remaining, judge_promotion
from modeling.agreement import Estimate

TRUTH = [True] * 5 + [False] * 5
GOOD = np.linspace(0.9, 0.1, 10)


def test_calibration_bins_match_scikit_learn():
    rng = np.random.default_rng(0)
    probabilities = rng.beta(1, 4, 500)
    truth = rng.random(500) < probabilities
    observed, predicted = calibration_curve(truth, probabilities, n_bins=10)
    bins = calibration_bins(truth, probabilities)
    assert [b.observed for b in bins] == pytest.approx(observed)
    assert [b.predicted for b in bins] == pytest.approx(predicted)


def test_certain_probabilities_fall_in_the_end_bins():
    assert calibration_bins([0, 1, 0], [0, 1, 1], bins=4) == [
        Bin(0, 0.25, 1, 0, 0),
        Bin(0.75, 1, 2, 1, 0.5),
    ]
    assert calibration_bins([], []) == []


@pytest.mark.parametrize(("slice_papers", "harvested"), [(8, 0.0), (40, 0.0), (40, 0.3)])
def test_the_interval_for_what_remains_covers_the_truth(slice_papers, harvested):
    rng, covered, widths = np.random.default_rng(slice_papers), [], []
    papers = np.repeat(np.arange(200), 12)
    in_slice = papers < slice_papers
    for _ in range(200):
        signal = rng.normal(-2, 1.3, len(papers))
        truth = rng.random(len(papers)) < expit(signal + rng.normal(0, 1, 200)[papers])
        overconfident = expit(1.4 * signal + 1.5)
        left = ~in_slice & (signal <= np.quantile(signal, 1 - harvested))
        estimate = estimate_remaining(
            overconfident[left],
            truth=truth[in_slice],
            probabilities=overconfident[in_slice],
            papers=papers[in_slice].tolist(),
        )
        covered.append(estimate.low <= truth[left].sum() <= estimate.high)
        widths.append((estimate.high - estimate.low) / truth[left].sum())
    assert 0.91 <= np.mean(covered) <= 0.995
    assert np.median(widths) < 6.5 / slice_papers**0.5


def test_a_slice_with_no_contradiction_still_allows_for_some():
    estimate = estimate_remaining(
        [0.2] * 1000, truth=[False] * 50, probabilities=[0.2] * 50, papers=[*range(10)] * 5
    )
    assert estimate.low < estimate.value < 30 < estimate.high < 200


def test_what_remains_is_unknown_without_a_slice_and_zero_without_pairs():
    small = {"truth": [True, False], "probabilities": [0.5, 0.5], "papers": "ab"}
    reason = "An estimate needs labels from 5 papers of the random slice, which has 2 so far."
    assert estimate_remaining([0.5], **small) == Estimate(None, None, None, 1, reason)
    assert estimate_remaining([], **small) == Estimate(0, 0, 0, 0)


def test_a_model_that_is_no_worse_is_promoted():
    assert judge_promotion(TRUTH, challenger=GOOD / 2, incumbent=GOOD) == Promotion(
        True, "It is no worse on 10 validation pairs: average precision 100.0 against 100.0.", 1, 1
    )


def test_a_worse_model_is_not_promoted():
    assert judge_promotion(TRUTH, challenger=[0.5] * 10, incumbent=GOOD) == Promotion(
        False, "It is worse on 10 validation pairs: average precision 50.0 against 100.0.", 0.5, 1
    )


def test_too_few_validation_labels_keep_the_model_in_use():
    assert judge_promotion(TRUTH[1:], challenger=GOOD[1:], incumbent=[0.5] * 9) == Promotion(
        False,
        "Comparing models takes 5 C and 5 N labels on the validation papers, which have 4 and 5.",
    )


def test_the_first_model_is_promoted_unless_it_is_broken():
    assert judge_promotion([], challenger=[], incumbent=None).promote
    assert not judge_promotion(TRUTH, challenger=[np.nan] * 10, incumbent=None).promote
