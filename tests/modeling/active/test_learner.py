import gc
import weakref

import numpy as np
import pytest
import safetensors.numpy
from scipy.special import expit

from corpus.records import ASPECTS
from modeling.active import Learner, Pool, _fitting, doubts, fit
from modeling.active._design import design_of, weight_count
from modeling.errors import ModelError
from modeling.metrics import average_precision
from tests.modeling.active.pools import bare_pool, invented_pool


@pytest.fixture(scope="module")
def starter():
    pool, truth = invented_pool(100, seed=1)
    return fit(pool, [], [], start=fit(pool, range(len(pool)), truth))


def test_what_is_learnt_carries_to_other_papers(starter):
    pool, truth = invented_pool(seed=2)
    assert average_precision(truth, fit(pool, [], []).probabilities(pool)) < 0.4
    assert average_precision(truth, starter.probabilities(pool)) > 0.75


def test_the_gradient_is_the_transpose_of_the_logits():
    pool, _ = invented_pool(6)
    design, rng = design_of(pool, None), np.random.default_rng(0)
    weights, errors = rng.normal(size=weight_count(design.scale)), rng.normal(size=len(pool))
    other = rng.normal(size=len(weights))

    assert errors @ design.logits(weights) == pytest.approx(weights @ design.gradient(errors), 1e-4)
    assert other @ _fitting._spread(weights) == pytest.approx(weights @ _fitting._spread(other))


def test_with_no_labels_the_learner_is_its_starter(starter):
    pool, _ = invented_pool(seed=2)
    assert fit(pool, [], [], start=starter).probabilities(pool) == pytest.approx(
        starter.probabilities(pool), abs=1e-5
    )


@pytest.mark.parametrize("target", [0, 1])
def test_a_few_labels_of_one_class_nudge_the_starter_and_do_not_wreck_it(starter, target):
    pool, truth = invented_pool(seed=2)
    rows = np.flatnonzero(truth == target)[::5][:8]
    before = starter.probabilities(pool)
    after = fit(pool, rows, truth[rows], start=starter).probabilities(pool)

    assert (after.mean() > before.mean()) == target
    assert average_precision(truth, after) > average_precision(truth, before) - 0.03


def test_a_weight_counts_as_that_many_votes():
    pool, _ = invented_pool(4)
    weighted = fit(pool, [0, 11], [2 / 3, 0], [3, 1]).probabilities(pool)
    repeated = fit(pool, [0, 0, 0, 11], [1, 1, 0, 0]).probabilities(pool)
    assert weighted == pytest.approx(repeated, abs=1e-3)


def test_which_comment_comes_first_makes_no_difference(starter):
    pool, _ = invented_pool(4)
    swapped = Pool(
        vectors=pool.vectors,
        first=pool.criticism,
        second=pool.praise,
        aspects=[ASPECTS[aspect] for aspect in pool.aspects],
        sentiments=["negative"] * len(pool),
        papers=pool.papers.tolist(),
    )
    assert starter.probabilities(swapped).tolist() == starter.probabilities(pool).tolist()


def test_a_prior_counts_for_half_and_only_where_there_is_one(starter):
    pool, _ = invented_pool(4)
    alone = starter.probabilities(pool)
    pool.prior[0] = 0.5
    joined = starter.probabilities(pool)

    assert joined[0] == pytest.approx(expit(np.log(alone[0] / (1 - alone[0])) / 2))
    assert joined[1:].tolist() == alone[1:].tolist()


def test_labels_teach_the_learner_to_ignore_a_useless_prior(starter):
    pool, truth = invented_pool(80, seed=2)
    pool.prior = np.random.default_rng(0).beta(0.3, 0.3, len(pool))
    before = starter.probabilities(pool)[400:]
    after = fit(pool, range(400), truth[:400], start=starter).probabilities(pool)[400:]
    assert average_precision(truth[400:], after) > average_precision(truth[400:], before) + 0.15


def test_a_sample_of_too_many_labels_keeps_the_rate_of_contradictions(monkeypatch):
    monkeypatch.setattr(_fitting, "MOST_PAIRS", 800)
    pool, truth = invented_pool(300, seed=3)
    probabilities = fit(pool, np.argsort(truth), np.sort(truth)).probabilities(pool)
    assert probabilities.mean() == pytest.approx(truth.mean(), abs=0.03)


def test_a_saved_learner_gives_the_same_probabilities(starter):
    pool, truth = invented_pool(seed=2)
    pool.prior[:50] = 0.3
    learner = fit(pool, range(100), truth[:100], start=starter)
    loaded = Learner.from_bytes(memoryview(learner.to_bytes()))
    assert loaded.probabilities(pool) == pytest.approx(learner.probabilities(pool), abs=1e-5)


def test_a_damaged_or_newer_file_is_refused(starter):
    for damaged in b"", starter.to_bytes()[:-9], safetensors.numpy.save({"other": np.ones(1)}):
        with pytest.raises(ModelError, match="damaged"):
            Learner.from_bytes(damaged)
    with pytest.raises(ModelError, match="saved in format 2"):
        Learner.from_bytes(safetensors.numpy.save({"format": np.array([2.0])}))


def test_another_encoders_vectors_are_refused(starter):
    with pytest.raises(ModelError, match="another encoder"):
        starter.probabilities(invented_pool(2, width=9)[0])


@pytest.mark.parametrize(("targets", "weights"), [([], None), ([2], None), ([1], [-1])])
def test_impossible_targets_are_refused(targets, weights):
    with pytest.raises(ValueError, match=r"(?i)target"):
        fit(bare_pool("a"), [0], targets, weights)


def test_pools_of_one_pair_and_of_none_are_scored(starter):
    one, none = bare_pool("a"), bare_pool("")
    assert fit(one, [], []).probabilities(one) == pytest.approx([expit(-1.8)])
    assert fit(one, [0], [1]).probabilities(one)[0] > expit(-1.8)
    assert fit(none, [], [], start=starter).probabilities(none).tolist() == []


def test_a_worker_does_not_keep_old_pools():
    pool, truth = invented_pool(2)
    learner = fit(pool, range(20), truth)
    kept = weakref.ref(pool)
    del pool
    gc.collect()
    assert (kept(), type(learner)) == (None, Learner)


def test_labels_that_were_flipped_are_the_most_doubted(starter):
    pool, truth = invented_pool(60, seed=2)
    flipped = np.argsort(starter.probabilities(pool))[:60:12]
    labels = truth.copy()
    labels[flipped] = True

    found = doubts(pool, range(len(pool)), labels, start=starter)

    assert set(flipped) <= {doubt.index for doubt in found[:8]}
    assert all(abs(labels[doubt.index] - doubt.probability) > 0.9 for doubt in found)
    assert doubts(pool, [], []) == []


def test_a_papers_own_labels_do_not_vouch_for_it(starter):
    pool, truth = invented_pool(10, seed=2)
    lies = np.where(pool.papers == 0, ~truth, truth)
    honest, lying = (
        {d.index: d.probability for d in doubts(pool, range(100), labels, below=2) if d.index < 10}
        for labels in (truth, lies)
    )
    assert (len(honest), honest) == (10, lying)
