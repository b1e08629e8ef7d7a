from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.domain import hours
from annotation.domain.answers import Answer
from annotation.domain.errors import NotFoundError, NoWorkError, RuleError
from annotation.domain.gold import promoting
from annotation.domain.gold.supply import Amount
from annotation.domain.quality import monitoring, standing
from annotation.domain.queue import eligibility, leases
from annotation.domain.training import results, rounds, selection
from annotation.models import Bar
from tests.factories import add_gold, add_papers, at_once, change


@pytest.fixture
def study(study):
    change(study, training_required=True, first_round_size=4, second_round_size=4)
    return study


def take_round(member, answer=lambda exercise: exercise.expected):
    round_ = rounds.start(member)
    while exercise := rounds.next_exercise(member):
        rounds.submit(member, exercise.token, Answer(answer(exercise)))
    member.refresh_from_db()
    return results.of_round(round_.pk)


def test_one_answer_to_everything_fails_and_retakes_draw_fresh_pairs(study, cast):
    add_gold(study, papers=5, labels="ccnnn")
    add_papers(study)
    assert not take_round(cast.ann).passed
    for value, scores in {"c": (2, 0), "n": (0, 2), "con": (0, 0)}.items():
        result = take_round(cast.ann, lambda exercise, value=value: value)
        assert (result.c.right, result.n.right, result.passed) == (*scores, False)
    with pytest.raises(eligibility.UntrainedError):
        leases.next_lease(cast.ann)
    assert take_round(cast.ann).passed

    met = list(results.exercises_of(cast.ann).values_list("pair", flat=True))
    assert len(set(met)) == 20
    assert set(met) == set(cast.ann.reveals.values_list("pair", flat=True))
    assert not study.labels.exists()
    assert leases.next_lease(cast.ann)
    with pytest.raises(RuleError, match="already passed"):
        rounds.start(cast.ann)


def test_feedback_comes_at_once_in_round_one_and_at_the_end_of_round_two(study, cast):
    add_gold(study, papers=4)
    rounds.start(cast.ann)
    first = rounds.next_exercise(cast.ann)
    with pytest.raises(NotFoundError):
        rounds.feedback(cast.ann, first.token)
    rounds.submit(cast.ann, first.token, Answer("con"))
    assert not rounds.feedback(cast.ann, first.token).right
    with pytest.raises(RuleError, match="already answered this pair CON"):
        rounds.submit(cast.ann, first.token, Answer(first.expected))
    with pytest.raises(RuleError, match="can no longer change"):
        rounds.undo(cast.ann, first.token)
    with pytest.raises(NotFoundError):
        rounds.feedback(cast.ben, first.token)
    take_round(cast.ann)

    second = rounds.start(cast.ann)
    token = rounds.next_exercise(cast.ann).token
    rounds.submit(cast.ann, token, Answer("c"))
    for peek in (
        lambda: rounds.feedback(cast.ann, token),
        lambda: results.review(cast.ann, second.pk),
    ):
        with pytest.raises(NotFoundError):
            peek()
    assert results.own(cast.ann)[-1].c is None
    rounds.undo(cast.ann, rounds.latest_undoable(cast.ann, second))
    assert rounds.next_exercise(cast.ann).token == token
    assert take_round(cast.ann).passed
    assert rounds.feedback(cast.ann, token).right


def test_round_one_prefers_explained_pairs_and_round_two_other_papers(study, cast):
    gold = add_gold(study, papers=3, labels="ccccnnnn")
    explained = [gold[0], gold[1], gold[4], gold[5]]
    for pair in explained:
        promoting.promote(cast.eve, pair.pk, explanation="Invented.")
    one, two = (take_round(cast.ann).round.exercises for _ in range(2))
    assert {exercise.pair for exercise in one.all()} == set(explained)
    (paper,) = set(two.values_list("pair__paper", flat=True))
    assert paper != gold[0].paper_id


def test_too_little_gold_is_explained_and_training_can_be_waived(study, cast):
    add_gold(study, labels="cnnn")
    add_papers(study)
    with pytest.raises(selection.TooLittleGoldError, match="no fault of yours"):
        rounds.start(cast.ann)
    assert not cast.ann.training_rounds.exists()
    assert monitoring.record_of(cast.admin, cast.ann.pk).missing_gold == Amount(c=1)
    standing.waive_training(cast.admin, cast.ann.pk)
    assert leases.next_lease(cast.ann)
    standing.require_training(cast.admin, cast.ann.pk)
    with pytest.raises(eligibility.UntrainedError):
        leases.next_lease(cast.ann)


def test_pairs_that_are_barred_or_no_longer_gold_are_replaced(study, cast):
    add_gold(study, labels="ccnn")
    rounds.start(cast.ann)
    barred = rounds.next_exercise(cast.ann)
    Bar.objects.create(member=cast.ann, paper=barred.pair.paper, set_by=cast.admin)
    with pytest.raises(selection.TooLittleGoldError):
        rounds.next_exercise(cast.ann)
    assert rounds.missing_gold(cast.ann) == Amount(2, 2)

    add_gold(study, labels="cccnnn")
    demoted = promoting.demote(cast.eve, rounds.next_exercise(cast.ann).pair_id)
    with pytest.raises(NotFoundError):
        rounds.submit(cast.ann, barred.token, Answer("c"))
    result = take_round(cast.ann)
    assert (str(result.c), str(result.n)) == ("2 of 2", "2 of 2")
    assert not result.round.exercises.filter(pair__in=[demoted, barred.pair])


def test_no_pair_is_served_while_paused_or_past_the_daily_limit(study, cast):
    add_gold(study, papers=2)
    rounds.start(cast.ann)
    standing.set_paused(cast.admin, cast.ann.pk, paused=True)
    with pytest.raises(NoWorkError, match="paused"):
        rounds.next_exercise(cast.ann)
    standing.set_paused(cast.admin, cast.ann.pk, paused=False)
    hours.note_activity(cast.ann)
    cast.ann.work_spans.update(start=timezone.now() - timedelta(hours=7))
    with pytest.raises(NoWorkError, match="today's limit"):
        rounds.next_exercise(cast.ann)


@pytest.mark.django_db(transaction=True)
def test_two_tabs_start_one_round_and_give_one_answer(study, cast):
    add_gold(study, papers=4)
    first, second = at_once(*[lambda: rounds.start(cast.ann)] * 2)
    assert first == second
    token = rounds.next_exercise(cast.ann).token
    first, second = at_once(*[lambda: rounds.submit(cast.ann, token, Answer("c"))] * 2)
    assert first == second
    assert [result.answered for result in results.own(cast.ann)] == [1]
