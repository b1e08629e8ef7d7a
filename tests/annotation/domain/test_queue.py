import itertools
import random
from collections import Counter
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.db.models import Count
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from annotation.domain import access, labelling, studies
from annotation.domain.answers import Answer
from annotation.domain.errors import NotAllowedError, NoWorkError, RuleError
from annotation.domain.queue import eligibility, leases, serving
from annotation.domain.settling import live_leases
from annotation.models import Bar, Label, Lease, Pair, Role
from tests.factories import (
    add_gold,
    add_papers,
    at_once,
    change,
    ingest,
    label_next,
    make_member,
    row,
)


def test_the_queue_serves_with_no_model_and_a_reload_gives_the_same_pair(study, cast):
    add_papers(study, pairs=3)

    lease = leases.next_lease(cast.ann)

    assert (lease.strategy, lease.chosen_by) == ("random", None)
    assert leases.next_lease(cast.ann) == lease


@pytest.mark.parametrize("quota", [1, 2, 5])
def test_a_pair_is_leased_to_no_more_people_than_the_study_asks_for(study, quota):
    change(study, labels_per_pair=quota)
    add_papers(study)
    members = [make_member(study, f"a{n}", Role.ANNOTATOR) for n in range(6)]

    served = [leases.next_lease(member) is not None for member in members]

    assert served == [True] * quota + [False] * (6 - quota)


def test_an_expired_lease_frees_its_place(study, cast, clock):
    (pair,) = add_papers(study)
    leases.next_lease(cast.ann)
    label_next(cast.ben)
    assert leases.next_lease(cast.cat) is None

    clock.advance(minutes=study.lease_minutes)

    assert leases.next_lease(cast.cat).pair == pair
    assert leases.next_lease(cast.ann) is None


def test_pairs_that_lack_only_one_label_come_first(study, cast):
    change(study, labels_per_pair=3)
    add_papers(study, papers=5)
    votes = [("one", "x"), ("two", "x"), ("two", "y")]
    ingest(study, *(row(key, label="n", annotator=name) for key, name in votes))

    assert [label_next(cast.ann).pair.paper.key for _ in range(2)] == ["two", "one"]


def test_an_annotator_keeps_to_a_papers_useful_pairs_in_the_order_of_priority(study, cast):
    pairs = add_papers(study, papers=2, pairs=3)
    for pair, priority in zip(pairs, [7, 9, 1, 8, 6, 2], strict=True):
        change(pair, priority=priority, useful=priority > 5)

    assert [label_next(cast.ann).pair.priority for _ in pairs] == [9, 7, 8, 6, 2, 1]
    assert leases.next_lease(cast.ann) is None


def test_the_random_slice_gets_its_share_in_whole_papers(study, cast):
    change(study, random_percent=20, labels_per_pair=1)
    add_papers(study, papers=20, pairs=2)
    add_papers(study, papers=10, pairs=2, split="validation")

    served = [label_next(cast.ann) for _ in range(40)]

    sliced = Counter(lease.pair.paper_id for lease in served if lease.strategy == "random slice")
    assert list(sliced.values()) == [2, 2, 2, 2]


def test_hidden_checks_come_as_papers_at_their_rate_and_count_for_nothing(study, cast):
    random.seed(0)
    change(study, check_percent=20, labels_per_pair=1)
    add_papers(study, papers=30, pairs=2)
    add_gold(study, papers=20)

    served = [label_next(cast.ann, "c") for _ in range(60)]

    checks = Counter(lease.pair.paper_id for lease in served if lease.pair.gold)
    assert set(checks.values()) == {2}
    assert 8 <= checks.total() <= 14
    assert Label.objects.for_agreement().count() == 60 - checks.total()
    assert Counter(study.pairs.filter(gold=True).values_list("label", flat=True)) == {
        "c": 20,
        "n": 20,
    }


def test_four_annotators_in_step_do_not_stay_in_two_couples(study, cast, monkeypatch):
    monkeypatch.setattr("annotation.domain.queue.visits._MEETING_MARGIN", 2)
    members = [cast.ann, cast.ben, cast.cat, make_member(study, "dan", Role.ANNOTATOR)]
    add_papers(study, papers=30, pairs=2)
    for member in members * 24:
        label_next(member)
        leases.next_lease(member)

    met = Counter(
        frozenset(label.member_id for label in pair.labels.all())
        for pair in study.pairs.filter(votes=2)
    )

    assert len(met) == 6


def test_the_paper_and_each_review_pair_are_asked_for_once(study, cast):
    add_papers(study, pairs=3)
    first = leases.next_lease(cast.ann)
    leases.reach_step(cast.ann, first.token, serving.REVIEWS)
    reloaded = leases.next_lease(cast.ann)
    label_next(cast.ann)

    assert [first.step, reloaded.step, leases.next_lease(cast.ann).step] == [1, 2, 3]


def test_a_pair_without_its_paper_starts_at_the_decision(study, cast):
    ingest(study, row())

    assert leases.next_lease(cast.ann).step == serving.DECISION


def test_a_skipped_pair_goes_to_others_until_the_skip_is_taken_back(study, cast):
    (pair,) = add_papers(study)
    leases.skip(cast.ann, leases.next_lease(cast.ann).token)

    assert leases.next_lease(cast.ann) is None
    assert leases.next_lease(cast.ben).pair == pair
    leases.take_back_skips(cast.ann)
    assert leases.next_lease(cast.ann).pair == pair


def test_nobody_is_served_a_pair_that_is_barred_revealed_or_in_another_study(study, cast):
    barred, revealed = add_papers(study, papers=2)
    add_papers(studies.create_study("Other"))
    Bar.objects.create(member=cast.ann, paper=barred.paper, set_by=cast.admin)
    access.reveal(cast.ann, [revealed])

    assert leases.next_lease(cast.ann) is None


def test_only_an_active_trained_annotator_who_is_not_paused_is_served(study, cast):
    add_papers(study)
    change(cast.ann, paused=True)
    change(cast.ben, active=False)
    change(study, training_required=True)

    for member, refusal in [
        (cast.eve, NotAllowedError),
        (cast.ben, NotAllowedError),
        (cast.ann, NoWorkError),
        (cast.cat, eligibility.UntrainedError),
    ]:
        with pytest.raises(RuleError) as raised:
            leases.next_lease(member)
        assert raised.type is refusal


@pytest.mark.django_db(transaction=True)
def test_people_working_at_once_give_every_pair_exactly_two_labels(study):
    add_papers(study, papers=4, pairs=5)
    members = [make_member(study, f"a{n}", Role.ANNOTATOR) for n in range(6)]

    def work(member):
        while lease := leases.next_lease(member):
            labelling.submit(member, lease.token, Answer("n"))

    assert at_once(*(lambda member=member: work(member) for member in members)) == [None] * 6
    for member in members:
        work(member)

    assert set(Pair.objects.annotate(count=Count("labels")).values_list("count", "votes")) == {
        (2, 2)
    }


@pytest.mark.django_db(transaction=True)
def test_losing_the_race_for_the_best_papers_gives_the_next_best(study, cast):
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one writer, so there is no race to lose.")
    add_papers(study, papers=4)
    ranked = list(study.pairs.order_by("-priority"))

    with transaction.atomic():
        list(Pair.objects.select_for_update().filter(pk__in=[pair.pk for pair in ranked[:2]]))
        (lease,) = at_once(lambda: leases.next_lease(cast.ann))

    assert lease
    assert lease.pair == ranked[2]


@pytest.mark.django_db(transaction=True)
def test_two_tabs_at_once_get_one_lease_and_make_one_label(study, cast):
    add_papers(study, pairs=4)

    (lease,) = set(at_once(*[lambda: leases.next_lease(cast.ann)] * 4))
    saved = at_once(*[lambda: labelling.submit(cast.ann, lease.token, Answer("c"))] * 4)

    assert set(saved) == {Label.objects.get()}


ACTIONS = ["next", "next", "c", "n", "con", "skip", "undo", "expire", "unskip"]


class TestAnyOrder(TestCase):
    @settings(max_examples=25, derandomize=True, deadline=None)
    @given(
        st.integers(1, 3),
        st.lists(st.tuples(st.integers(0, 3), st.sampled_from(ACTIONS)), min_size=15, max_size=30),
    )
    def test_no_pair_is_overfilled_and_no_answer_is_lost(self, quota, steps):
        study = studies.create_study("Any", labels_per_pair=quota, training_required=False)
        add_papers(study, pairs=2)
        members = [make_member(study, f"a{n}", Role.ANNOTATOR) for n in range(4)]
        held, said = {}, {}

        for number, action in itertools.chain(((n, "next") for n in range(4)), steps):
            member = members[number]
            if action == "next":
                before = Counter(live_leases().values_list("pair", flat=True))
                if lease := leases.next_lease(member):
                    held[member] = lease
                    pair = Pair.objects.get(pk=lease.pair_id)
                    now = live_leases().filter(pair=pair).count()
                    assert now == before[pair.pk] or pair.votes + now <= quota
            elif member in held:
                self.act(member, held[member], action, said)

        current = Label.objects.filter(current=True).values_list("member", "pair", "value")
        assert {(member, pair): value for member, pair, value in current} == said
        for pair in study.pairs.all():
            values = list(pair.labels.votes().values_list("value", flat=True))
            assert len(values) == pair.votes == quota - pair.needed
            agreed = len(values) == quota and set(values) in ({"c"}, {"n"})
            assert pair.label == (values[0] if agreed else "")

    def act(self, member, lease, action, said):
        if action == "expire":
            Lease.objects.filter(member=member).update(expires_at=timezone.now() - timedelta(1))
        elif action == "skip":
            leases.skip(member, lease.token)
        elif action == "unskip":
            leases.take_back_skips(member)
        elif action == "undo":
            try:
                labelling.undo(member, lease.token)
            except RuleError:
                return
            said.pop((member.pk, lease.pair_id), None)
        else:
            labelling.submit(member, lease.token, Answer(action))
            said[member.pk, lease.pair_id] = action
