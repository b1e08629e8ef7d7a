"""The study's rules in random order, beside a plain record of what each person was told."""

import functools
import random
from contextlib import ExitStack, suppress
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotation.domain import adjudication, bars, browsing, configuring, labelling, members, patrol
from annotation.domain.answers import Answer
from annotation.domain.errors import RuleError
from annotation.domain.gold import promoting
from annotation.domain.quality import standing, voiding
from annotation.domain.queue import leases
from annotation.models import Decision, Label, Lease, Member, Pair, Reveal, Role
from tests.factories import add_papers, make_member

ANNOTATORS = ("ann", "ben", "cat", "dual")
annotators, experts = st.sampled_from(ANNOTATORS), st.sampled_from(["eve", "dual"])
values, places = st.sampled_from(["n", "c", "con"]), st.integers(0, 5)


def refusable(step):
    """A refusal is a fair outcome, provided that it changes no label and no decision."""

    @functools.wraps(step)
    def tried(self, **arguments):
        before = list(Label.objects.values()), list(Decision.objects.values())
        try:
            step(self, **arguments)
        except RuleError:
            assert (list(Label.objects.values()), list(Decision.objects.values())) == before

    return tried


def pick(items, place):
    return items[place % len(items)]


class AnyOrder(RuleBasedStateMachine):
    def __init__(self, study, clock):
        super().__init__()
        self.study, self.clock, self.undoing = study, clock, ExitStack()
        self.undoing.enter_context(transaction.atomic())
        self.undoing.callback(transaction.set_rollback, True)
        # The queue's coin for hidden checks.
        self.undoing.enter_context(patch("random.random", random.Random(0).random))
        self.began = clock.now
        self.pairs = list(study.pairs.order_by("id").values_list("pk", flat=True))
        self.served, self.voidings = [], []
        self.said, self.ruled, self.revisions = {}, {}, 0

    def teardown(self):
        self.undoing.close()

    def member(self, name="admin"):
        """Read afresh, as each request does. Every act takes a second."""
        self.clock.advance(seconds=1)
        return Member.objects.select_related("study", "user").get(name=name)

    @initialize(quota=st.integers(1, 3))
    def begin(self, quota):
        self.set_quota(quota=quota)
        for name in ANNOTATORS:
            self.ask(name=name)

    @rule(name=annotators)
    @refusable
    def ask(self, name):
        member = self.member(name)
        live = Lease.objects.filter(state="held", expires_at__gt=timezone.now())
        before = set(live.values_list("token", flat=True))
        if not (lease := leases.next_lease(member)):
            return
        pair = Pair.objects.get(pk=lease.pair_id)
        assert member.active
        assert not member.paused
        assert not member.bars.filter(paper=pair.paper).exists()
        assert (name, pair.pk) not in self.said
        if lease.token not in before and lease.strategy != "check":
            assert pair.votes + live.filter(pair=pair).count() <= pair.quota
            assert pair.pk not in self.ruled
        if (name, lease.token, pair.pk) not in self.served:
            assert not Reveal.objects.filter(member=member, pair=pair).exists()
            self.served.append((name, lease.token, pair.pk))

    @rule(name=annotators, value=values)
    def work(self, name, value):
        self.ask(name=name)
        if held := Lease.objects.filter(member__name=name, state="held").first():
            self.answer(place=self.served.index((name, held.token, held.pair_id)), value=value)

    @rule(name=annotators, value=values)
    def come_back_late(self, name, value):
        self.ask(name=name)
        if held := Lease.objects.filter(member__name=name, state="held").first():
            self.wait(minutes=21)
            for other in ANNOTATORS:
                if other != name:
                    self.work(name=other, value="n")
            self.answer(place=self.served.index((name, held.token, held.pair_id)), value=value)

    @rule(place=places, value=values)
    @refusable
    def answer(self, place, value):
        """In any tab that is still open: a first answer, a late one, a repeat or a revision."""
        name, token, pair = pick(self.served, place)
        votes = Label.objects.votes().filter(pair=pair)
        before = votes.count()
        label = labelling.submit(self.member(name), token, Answer(value))
        assert votes.count() <= max(before, Pair.objects.get(pk=pair).quota)
        if (earlier := self.said.get((name, pair))) != value:
            assert not (earlier and pair in self.ruled and label.source != "check")
            self.said[name, pair] = value
            self.revisions += 1

    @rule(place=places)
    @refusable
    def undo(self, place):
        name, token, pair = pick(self.served, place)
        labelling.undo(self.member(name), token)
        self.said.pop((name, pair), None)

    @rule(place=places, take_back=st.booleans())
    @refusable
    def skip(self, place, take_back):
        name, token, _ = pick(self.served, place)
        leases.skip(self.member(name), token)
        if take_back:
            leases.take_back_skips(self.member(name))

    @rule(minutes=st.sampled_from([11, 21]))
    def wait(self, minutes):
        self.clock.advance(minutes=minutes)
        patrol.patrol("worker", [])

    @precondition(lambda self: Pair.objects.filter(state="conflict").exists())
    @rule(name=experts, place=places, value=st.sampled_from(["n", "c", "excluded"]))
    @refusable
    def decide(self, name, place, value):
        pair = pick(Pair.objects.filter(state="conflict").order_by("id"), place)
        adjudication.claim(self.member(name), pair.pk)
        adjudication.decide(self.member(name), pair.pk, Answer(value))
        assert not pair.labels.filter(member__name=name, source="queue").exists()
        self.ruled.setdefault(pair.pk, []).append((value, "expert"))

    @precondition(lambda self: Pair.objects.filter(state__in=["settled", "excluded"]).exists())
    @rule(place=places, act=st.sampled_from(["reopen", "promote", "demote"]))
    @refusable
    def reconsider(self, place, act):
        pair = pick(Pair.objects.filter(state__in=["settled", "excluded"]).order_by("id"), place)
        if act == "reopen":
            adjudication.reopen(self.member("eve"), pair.pk)
            self.ruled.setdefault(pair.pk, []).append(("con", "expert"))
        elif act == "promote":
            promoting.promote(self.member("eve"), pair.pk, explanation="Invented.")
            self.ruled.setdefault(pair.pk, []).append((pair.label, "gold"))
        elif pair.gold:
            promoting.demote(self.member("eve"), pair.pk)
            if earlier := [ruling for ruling in self.ruled.pop(pair.pk) if ruling[1] != "gold"]:
                self.ruled[pair.pk] = earlier

    @rule(place=places)
    @refusable
    def look_up(self, place):
        browsing.open_pair(self.member("dual"), pick(self.pairs, place))

    @rule(quota=st.integers(1, 3))
    def set_quota(self, quota):
        configuring.change_settings(self.member(), {"labels_per_pair": quota})

    @rule(name=annotators, act=st.sampled_from(["pause", "deactivate", "bar"]))
    def toggle(self, name, act):
        admin, person = self.member(), self.member(name)
        if act == "pause":
            standing.set_paused(admin, person.pk, paused=not person.paused)
        elif act == "deactivate":
            members.set_active(admin, person.pk, active=not person.active)
        else:
            paper = Pair.objects.get(pk=self.pairs[0]).paper_id
            (bars.unbar if person.bars.exists() else bars.bar)(admin, person.pk, paper)

    @precondition(lambda self: self.said)
    @rule(name=annotators)
    def void(self, name):
        with suppress(RuleError):
            start = self.began - timedelta(days=1)
            self.voidings.append(voiding.void(self.member(), self.member(name).pk, start=start).pk)

    @precondition(lambda self: self.voidings)
    @rule()
    def restore(self):
        voiding.undo(self.member(), self.voidings.pop(0))

    @invariant()
    def no_answer_is_lost_or_doubled(self):
        current = Label.objects.filter(current=True).values_list("member__name", "pair", "value")
        assert sorted(current) == sorted((*key, value) for key, value in self.said.items())
        assert Label.objects.count() == self.revisions

    @invariant()
    def each_pair_follows_its_ruling_or_else_its_votes(self):
        counted = Label.objects.filter(current=True, counted=True, voided=False)
        votes = list(counted.values_list("pair", "value"))
        for pair in Pair.objects.all():
            own = [value for pair_id, value in votes if pair_id == pair.pk]
            if pair.pk in self.ruled:
                (outcome, provenance), needed = self.ruled[pair.pk][-1], 0
            else:
                needed = max(pair.quota - len(own), 0)
                divided = "con" in own or len(set(own)) > 1
                outcome = "con" if divided else "open" if needed else own[0]
                provenance = "agreed" if len(own) > 1 else "single"
            if outcome in ("c", "n"):
                expected = ("settled", outcome, provenance)
            else:
                expected = ("conflict" if outcome == "con" else outcome, "", "")
            assert (pair.state, pair.label, pair.provenance) == expected
            assert (pair.votes, pair.needed) == (len(own), needed)

    @invariant()
    def kappa_counts_nothing_said_after_a_reveal(self):
        for label in Label.objects.for_agreement().filter(pair__reveals__isnull=False):
            seen = label.pair.reveals.filter(member=label.member_id)
            assert not seen.filter(created_at__lt=label.created_at).exists()


@pytest.fixture
def _people_and_pairs(study, clock, monkeypatch):
    # A field's default was bound before the clock was stopped.
    monkeypatch.setattr(Label._meta.get_field("created_at"), "_get_default", timezone.now)
    add_papers(study, papers=2, pairs=2)
    for name in ANNOTATORS[:-1]:
        make_member(study, name, Role.ANNOTATOR)
    make_member(study, "dual", Role.ANNOTATOR, Role.EXPERT)
    make_member(study, "eve", Role.EXPERT)
    configuring.change_settings(make_member(study, "admin", Role.ADMIN), {"check_percent": 20})


@pytest.mark.usefixtures("_people_and_pairs")
def test_the_rules_hold_in_any_order(study, clock):
    run_state_machine_as_test(
        lambda: AnyOrder(study, clock),
        settings=settings(
            max_examples=10,
            stateful_step_count=30,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
