import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.active import STRATEGIES, plan_visits, priorities, shortlist
from tests.modeling.active.pools import bare_pool

NAN = float("nan")
quick = settings(derandomize=True, max_examples=40, deadline=None)
share = st.floats(0, 1)


def ranked(strategy, pool, probabilities, **options):
    scores = priorities(strategy, pool, probabilities, **{"exploration": 0, **options})
    return np.argsort(-scores, kind="stable").tolist()


def test_uncertainty_prefers_even_odds_and_harvest_the_likeliest():
    pool, probabilities = bare_pool("aaaa"), [0.1, 0.5, 0.8, 0.3]
    assert priorities("uncertainty", pool, probabilities, exploration=0) == pytest.approx(
        [0.2, 1, 0.4, 0.6]
    )
    assert ranked("harvest", pool, probabilities) == [2, 1, 3, 0]


def test_random_follows_the_seed_and_not_the_model():
    pool = bare_pool("a" * 20)
    order = ranked("random", pool, np.linspace(0, 1, 20))
    assert order == ranked("random", pool, np.zeros(20))
    assert order != ranked("random", pool, np.zeros(20), seed=1)


def test_diverse_keeps_one_comment_from_filling_the_queue():
    pool, probabilities = (
        bare_pool("aaaaa", criticisms=[0, 0, 0, 1, 2]),
        [0.5, 0.49, 0.48, 0.4, 0.35],
    )
    assert ranked("uncertainty", pool, probabilities) == [0, 1, 2, 3, 4]
    assert ranked("diverse", pool, probabilities) == [0, 3, 4, 1, 2]
    assert ranked("diverse", pool, probabilities, labelled=[2]) == [2, 3, 4, 0, 1]


def test_committee_prefers_what_the_two_models_dispute():
    probabilities, opinion = [0.5, 0.1, 0.3, 0.5], [0.5, 0.9, 0.5, NAN]
    pool = bare_pool("aaaa")
    assert ranked("committee", bare_pool("aaaa", prior=opinion), probabilities) == [1, 3, 2, 0]
    assert ranked("committee", pool, probabilities) == ranked("uncertainty", pool, probabilities)


@pytest.mark.parametrize("depth", [1, 50])
def test_exploration_gives_its_share_to_the_starved_aspect(depth):
    pool = bare_pool("a" * 400, aspects=["clarity"] * 300 + ["replicability"] * 100)
    probabilities = np.r_[np.linspace(0.5, 0.2, 300), np.zeros(100)]
    starved = []
    for seed in range(300):
        options = {"labelled": range(100), "exploration": 0.2, "seed": seed}
        order = [i for i in ranked("uncertainty", pool, probabilities, **options) if i >= 100]
        starved += [index >= 300 for index in order[:depth]]
    assert np.mean(starved) == pytest.approx(0.2, abs=0.05 if depth == 1 else 0.005)


@quick
@given(st.lists(st.tuples(share, share | st.just(NAN), st.booleans()), max_size=12), share)
def test_every_pair_gets_a_priority_from_0_to_1(rows, exploration):
    pool = bare_pool("a" * len(rows), prior=[row[1] for row in rows])
    for strategy in STRATEGIES:
        scores = priorities(
            strategy,
            pool,
            [row[0] for row in rows],
            labelled=np.flatnonzero([row[2] for row in rows]),
            exploration=exploration,
        )
        assert ((scores >= 0) & (scores <= 1)).tolist() == [True] * len(rows)


def test_an_unknown_strategy_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="random, uncertainty, diverse, committee, harvest"):
        priorities("best", bare_pool("a"), [0.5])


def test_the_shortlist_is_the_likeliest_of_those_offered():
    probabilities = [0.9, 0.1, 0.5, 0.7]
    assert shortlist(probabilities, among=[1, 2, 3], size=2).tolist() == [3, 2]
    assert shortlist(probabilities, among=[1, 2], size=9).tolist() == [2, 1]
    assert shortlist(probabilities, among=[], size=9).tolist() == []


def test_several_good_pairs_are_worth_more_reading_than_one_great_pair():
    pool, worth = bare_pool("abbbb"), [1, 0.6, 0.6, 0.6, 0.1]
    visits = plan_visits(pool, worth, waiting=range(5), reading_cost=3)
    assert visits.paper_priorities == pytest.approx({"a": 1 / 4, "b": 1.8 / 6})
    assert visits.worthwhile.tolist() == [True, True, True, True, False]

    free = plan_visits(pool, worth, waiting=range(5), reading_cost=0)
    assert free.paper_priorities == {"a": 1, "b": 0}


def test_a_paper_is_left_when_only_its_dregs_wait():
    visits = plan_visits(bare_pool("aab"), [1, 0.1, 0.9], waiting=[1, 2], reading_cost=3)
    assert visits.worthwhile.tolist() == [False, False, True]


def test_of_equal_papers_the_shortest_is_opened_first():
    words = {"a": 3000, "b": 500, "c": 1000}
    found = plan_visits(bare_pool("abcd"), [1] * 4, waiting=range(4), words=words).paper_priorities
    assert found == pytest.approx({"a": 1 / 27, "b": 1 / 7, "c": 1 / 11, "d": 1 / 11})


def test_nothing_waiting_leaves_nothing_worthwhile():
    visits = plan_visits(bare_pool("a"), [1], waiting=[])
    assert (visits.paper_priorities, visits.worthwhile.tolist()) == ({"a": 0}, [False])


@quick
@given(st.lists(st.tuples(st.sampled_from("abc"), share), min_size=1, max_size=8), st.floats(0, 20))
def test_no_choice_of_pairs_beats_the_planned_visit(rows, cost):
    papers, worth = zip(*rows, strict=True)
    visits = plan_visits(bare_pool(papers), worth, waiting=range(len(rows)), reading_cost=cost)
    best = max(
        sum(chosen) / (cost + size)
        for paper in set(papers)
        for size in range(1, 9)
        for chosen in itertools.combinations([w for p, w in rows if p == paper], size)
    )
    assert max(visits.paper_priorities.values()) == pytest.approx(best, abs=1e-8)
    assert visits.worthwhile.any()
