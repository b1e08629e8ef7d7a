import numpy as np
import pytest

from modeling.agreement import Estimate, Votes, cohen_kappa


def simulate(rng, paper_count, annotators=2):
    """Labels for ten pairs a paper, where a paper is either easy or hard for everyone."""
    papers = np.repeat(np.arange(paper_count), 10)
    truth = rng.random(len(papers)) < rng.beta(2, 6, paper_count)[papers]
    slip = rng.choice([0.01, 0.25], paper_count, p=[0.6, 0.4])[papers]
    labels = truth ^ (rng.random((annotators, len(papers))) < slip)
    return np.where(labels, "c", "n").tolist(), papers.tolist()


# From the simulation's own rates: E[slip] = 0.106, E[slip ** 2] = 0.02506 and E[truth] = 0.25.
RAW = 1 - 2 * (0.106 - 0.02506)
RATE = 0.25 * (1 - 0.106) + 0.75 * 0.106
KAPPA = 1 - (1 - RAW) / (2 * RATE * (1 - RATE))


def coverage(estimates, truth):
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


@pytest.mark.parametrize("paper_count", [12, 50, 400])
def test_kappas_interval_covers_the_truth_about_95_times_in_100(paper_count):
    rng = np.random.default_rng(paper_count)
    studies = [simulate(rng, paper_count) for _ in range(300)]
    estimates = [cohen_kappa(*labels, papers=papers) for labels, papers in studies]
    assert 0.92 <= coverage(estimates, KAPPA) <= 0.98


def test_treating_a_papers_pairs_as_independent_covers_too_seldom():
    rng = np.random.default_rng(0)
    assert coverage([cohen_kappa(*simulate(rng, 50)[0]) for _ in range(200)], KAPPA) < 0.9


def test_the_intervals_for_three_annotators_cover_the_truth():
    rng = np.random.default_rng(0)
    studies = [
        Votes(
            (pair, annotator, label, papers[pair])
            for annotator, row in enumerate(labels)
            for pair, label in enumerate(row)
        )
        for labels, papers in (simulate(rng, 40, annotators=3) for _ in range(200))
    ]
    on_c = 1 - (1 - RAW) / (2 * RATE)
    assert 0.91 <= coverage([votes.mean_kappa() for votes in studies], KAPPA) <= 0.99
    assert 0.91 <= coverage([votes.krippendorff_alpha() for votes in studies], KAPPA) <= 0.99
    assert 0.91 <= coverage([votes.raw_agreement() for votes in studies], RAW) <= 0.99
    assert 0.91 <= coverage([votes.specific_agreement() for votes in studies], on_c) <= 0.99


def test_few_papers_give_an_interval_over_pairs_with_a_caveat():
    labels, papers = simulate(np.random.default_rng(0), 4)
    few, independent = cohen_kappa(*labels, papers=papers), cohen_kappa(*labels)
    assert few.low == independent.low < few.value < few.high == independent.high
    assert few.reason.startswith("With fewer than 5 papers, the interval treats pairs as")


def test_few_pairs_give_a_value_and_no_interval():
    assert cohen_kappa("ccnn", "cnnn", papers="aabb") == Estimate(
        0.5, None, None, 4, "An interval needs 5 pairs or more."
    )


def test_perfect_agreement_claims_no_certainty():
    assert cohen_kappa("cn" * 5, "cn" * 5) == Estimate(
        1.0, None, None, 10, "Agreement is perfect so far, so resampling cannot give an interval."
    )
