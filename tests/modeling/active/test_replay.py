import itertools

import numpy as np
import pytest

from corpus.splits import TRAIN, split_of
from modeling.active import STRATEGIES, Replay, fit, priorities, replay
from tests.modeling.active.pools import invented_pool


def serve(pool, truth, budget=None, **settings):
    order = replay(pool, lambda index: float(truth[index]), Replay(**settings))
    return list(itertools.islice(order, budget))


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(
    "extras", [{}, {"exploration": 0.2, "random_share": 0.2, "reading_cost": 5}]
)
def test_every_pair_is_served_once(strategy, extras):
    pool, truth = invented_pool(5)
    assert sorted(serve(pool, truth, strategy=strategy, **extras)) == list(range(50))


def test_a_label_is_asked_for_only_after_its_pair_is_served():
    pool, truth = invented_pool(3)
    events = []

    def reveal(index):
        events.append(("revealed", index))
        return float(truth[index])

    for index in replay(pool, reveal, Replay(warm_up=3)):
        events.append(("served", index))

    served = [index for _, index in events[::2]]
    assert events == [(step, index) for index in served for step in ("served", "revealed")]


def test_the_order_is_the_queues_own_ranking():
    pool, truth = invented_pool(10)
    order = serve(pool, truth, 20)
    probabilities = fit(pool, order[:10], truth[order[:10]]).probabilities(pool)
    scores = priorities("uncertainty", pool, probabilities, exploration=0)
    assert order[10:] == [i for i in np.argsort(-scores) if i not in order[:10]][:10]


def test_harvest_finds_contradictions_sooner_than_chance():
    pool, truth = invented_pool(60)
    assert (
        truth[serve(pool, truth, 120, strategy="harvest", refit_every=20)].mean() > 2 * truth.mean()
    )


def test_counting_the_reading_opens_fewer_papers():
    pool, truth = invented_pool()
    free, costly = (pool.papers[serve(pool, truth, 60, reading_cost=cost)] for cost in (0, 10))
    assert 2 * len(set(costly)) < len(set(free))
    assert len(list(itertools.groupby(costly))) == len(set(costly))


def test_the_random_slice_is_served_whole_at_its_share_and_never_learnt_from():
    pool, truth = invented_pool(100)
    held_out = np.array([split_of(paper) != TRAIN for paper in pool.paper_names])[pool.papers]
    settings = {"random_share": 0.25, "refit_every": 50}

    order = serve(pool, truth, 200, **settings)

    assert held_out[order].sum() == 50
    assert len(set(pool.papers[order][held_out[order]])) == 5
    assert serve(pool, truth ^ held_out, 200, **settings) == order
