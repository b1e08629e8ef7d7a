import random

import pytest

from annotation.domain import access, adjudication, stuck
from annotation.domain.gold import drawing
from annotation.domain.queue import eligibility, leases
from annotation.models import Bar, Pair
from tests.factories import add_papers, change, label_next


def bar(member, pair):
    Bar.objects.create(member=member, paper=pair.paper, set_by=member)


def test_with_nobody_in_the_study_every_open_pair_is_stuck(study):
    add_papers(study, pairs=3)
    assert stuck.count_by_cause(study) == {"few": 3}


def test_a_staffed_study_has_no_stuck_pair(study, cast):
    add_papers(study, pairs=3)
    label_next(cast.ann, "c"), label_next(cast.ben, "n"), label_next(cast.ben, "n")
    assert stuck.count_by_cause(study) == {}


@pytest.mark.parametrize(
    ("absence", "staff"),
    [
        ({"paused": True}, stuck.Staff(ready=1, paused=2, untrained=0)),
        ({"qualification": "pending"}, stuck.Staff(ready=1, paused=0, untrained=2)),
        ({"active": False}, stuck.Staff(ready=1, paused=0, untrained=0)),
        ({"user": None}, stuck.Staff(ready=1, paused=0, untrained=0)),
    ],
)
def test_one_annotator_can_finish_only_what_another_began(study, cast, absence, staff):
    change(study, training_required=True)
    study.members.update(qualification="waived")
    add_papers(study, pairs=3)
    label_next(cast.ben)
    label_next(cast.ben)
    label_next(cast.ann)
    study.members.filter(name__in=["ben", "cat"]).update(**absence)
    assert stuck.count_by_cause(study) == {"few": 1}
    assert stuck.with_cause(study, "few").get().votes == 0
    assert stuck.staff(study) == staff


def test_bars_skips_and_reveals_are_each_named(study, cast):
    change(cast.cat, active=False)
    (skipped,) = add_papers(study)
    leases.skip(cast.ann, leases.next_lease(cast.ann).token)
    barred, revealed, _ = add_papers(study, papers=3)
    bar(cast.ben, barred)
    access.reveal(cast.ann, [revealed])
    assert stuck.count_by_cause(study) == {"barred": 1, "skipped": 1, "revealed": 1}
    for cause, pair in {"barred": barred, "skipped": skipped, "revealed": revealed}.items():
        assert stuck.with_cause(study, cause).get() == pair
    change(cast.cat, active=True)
    assert stuck.count_by_cause(study) == {}


def test_a_conflict_needs_an_expert_who_may_decide_it(study, cast):
    (pair,) = add_papers(study)
    change(cast.eve, is_annotator=True)
    label_next(cast.eve, "c"), label_next(cast.ann, "n")
    bar(cast.eli, pair)
    assert not adjudication.waiting(cast.eve)
    assert not adjudication.waiting(cast.eli)
    assert stuck.count_by_cause(study) == {"experts-involved": 1}
    change(study, experts_decide_own=True)
    assert stuck.count_by_cause(study) == {}
    change(cast.eve, active=False), change(cast.eli, active=False)
    assert stuck.count_by_cause(study) == {"no-expert": 1}
    assert stuck.with_cause(study, "no-expert").get() == pair


def test_a_gold_draw_needs_an_expert_and_no_annotator(study, cast, client_of):
    first, second = add_papers(study, pairs=2)
    drawing.draw(cast.admin, 1)
    study.members.filter(is_annotator=True).update(active=False)
    bar(cast.eve, first)
    assert stuck.count_by_cause(study) == {}

    change(cast.eli, paused=True)

    assert stuck.count_by_cause(study) == {"drawn": 2}
    assert set(stuck.with_cause(study, "drawn")) == {first, second}
    client = client_of(cast.admin)
    assert "return the draw to the queue" in client.get("/studies/trial/dashboard/").text
    assert "expert is barred from 2 of them" in client.get("/studies/trial/gold/").text


def test_stuck_pairs_are_those_that_the_queue_could_not_fill(study, cast):
    chance, annotators = random.Random(3), [cast.ann, cast.ben, cast.cat]
    pairs = add_papers(study, papers=6, pairs=4)
    for member in annotators:
        bar(member, chance.choice(pairs))
        access.reveal(member, chance.sample(pairs, 5))
        for _ in range(3):
            label_next(member)
            leases.skip(member, leases.next_lease(member).token)
    free = [set(study.pairs.filter(eligibility.new_to(member))) for member in annotators]
    waiting = study.pairs.filter(state=Pair.State.OPEN)
    expected = {pair for pair in waiting if pair.needed > sum(pair in own for own in free)}
    assert 0 < len(expected) < len(waiting)
    assert {x for cause in stuck.CAUSES for x in stuck.with_cause(study, cause)} == expected
