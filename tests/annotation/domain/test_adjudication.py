import pytest

from annotation.domain import adjudication, exporting, hours, stuck
from annotation.domain.adjudication import Filters
from annotation.domain.answers import Answer
from annotation.domain.errors import NotAllowedError, NotFoundError, NoWorkError, RuleError
from annotation.domain.gold import promoting
from annotation.domain.quality import standing
from annotation.domain.queue import leases
from annotation.models import Bar, Decision
from tests.factories import add_papers, at_once, change, ingest, label_next, row


@pytest.fixture
def conflicts(study, cast):
    """C against N on clarity, then a lone CON on substance."""
    ingest(
        study,
        row("p", 0, label="c", annotator="ann"),
        row("p", 0, label="n", annotator="ben"),
        row("p", 1, label="con", annotator="cat", aspect="substance"),
    )
    return list(study.pairs.order_by("id"))


def test_a_decision_settles_the_pair_and_repeats_safely(cast, conflicts):
    answer = Answer("c", "high", "Both are about the prose.")

    decision = adjudication.decide(cast.eve, conflicts[0].pk, answer)

    assert adjudication.decide(cast.eve, conflicts[0].pk, answer) == decision
    pair = decision.pair
    assert (pair.state, pair.label, pair.severity, pair.provenance) == (
        "settled",
        "c",
        "high",
        "expert",
    )
    with pytest.raises(RuleError, match="no longer waits"):
        adjudication.decide(cast.eli, pair.pk, Answer("n"))


def test_an_undecidable_pair_leaves_the_queue_and_stays_out_of_the_export(study, cast, conflicts):
    decision = adjudication.decide(cast.eve, conflicts[1].pk, Answer("excluded"))

    assert decision.pair.state == "excluded"
    assert leases.next_lease(cast.ann) is None
    assert list(exporting.export(study, "jsonl")) == []


def test_an_expert_cannot_answer_con(cast, conflicts):
    with pytest.raises(RuleError, match="one of: c, n, excluded"):
        adjudication.decide(cast.eve, conflicts[0].pk, Answer("con"))


def test_reopening_keeps_every_decision(cast, conflicts):
    pair = conflicts[0]
    adjudication.decide(cast.eve, pair.pk, Answer("c"))
    adjudication.reopen(cast.admin, pair.pk, reason="A second thought.")
    assert list(adjudication.waiting(cast.eli, Filters(cause="reopened"))) == [pair]

    adjudication.decide(cast.eli, pair.pk, Answer("n"))

    assert list(pair.decisions.order_by("id").values_list("value", "current")) == [
        ("c", False),
        ("con", False),
        ("n", True),
    ]


def test_filters_by_aspect_annotator_and_cause(cast, conflicts):
    def found(**filters):
        return [
            conflicts.index(pair) for pair in adjudication.waiting(cast.eve, Filters(**filters))
        ]

    assert found() == [0, 1]
    assert found(aspect="substance") == found(cause="con") == [1]
    assert found(annotator=cast.ben.pk) == found(cause="disagreement") == [0]


def test_two_experts_get_different_pairs_until_a_claim_expires(cast, conflicts, clock):
    assert [adjudication.claim_next(expert) for expert in (cast.eve, cast.eli)] == conflicts
    with pytest.raises(RuleError, match="eve is deciding this pair"):
        adjudication.decide(cast.eli, conflicts[0].pk, Answer("n"))

    clock.advance(hours=1)

    assert adjudication.claim(cast.eli, conflicts[0].pk) == conflicts[0]


def test_skipping_goes_round_the_waiting_pairs(cast, conflicts):
    assert [adjudication.claim_next(cast.eve, after=pair) for pair in conflicts] == conflicts[::-1]


@pytest.mark.django_db(transaction=True)
def test_two_experts_deciding_at_once_make_one_decision(cast, conflicts):
    results = at_once(
        lambda: adjudication.decide(cast.eve, conflicts[0].pk, Answer("c")),
        lambda: adjudication.decide(cast.eli, conflicts[0].pk, Answer("n")),
    )

    assert {type(result) for result in results} == {Decision, RuleError}
    assert Decision.objects.count() == 1


def test_nobody_decides_a_pair_that_they_labelled_unless_the_study_allows_it(study, cast):
    change(cast.eve, is_annotator=True)
    cast.eve.study = study
    add_papers(study)
    pair = label_next(cast.eve, "con").pair

    assert not adjudication.waiting(cast.eve).exists()
    with pytest.raises(RuleError, match="You labelled this pair"):
        adjudication.decide(cast.eve, pair.pk, Answer("c"))
    change(study, experts_decide_own=True)
    assert adjudication.decide(cast.eve, pair.pk, Answer("c")).pair.label == "c"


def test_an_expert_who_has_seen_the_votes_is_never_asked_for_a_blind_label(cast, conflicts):
    change(cast.eve, is_annotator=True)
    adjudication.claim(cast.eve, conflicts[1].pk)

    assert leases.next_lease(cast.eve) is None
    assert leases.next_lease(cast.ann).pair == conflicts[1]


def test_only_an_expert_who_is_not_barred_decides(cast, conflicts):
    Bar.objects.create(member=cast.eve, paper=conflicts[0].paper, set_by=cast.admin)

    assert adjudication.claim_next(cast.eve) is None
    with pytest.raises(NotFoundError):
        adjudication.decide(cast.eve, conflicts[0].pk, Answer("c"))
    with pytest.raises(NotAllowedError):
        adjudication.decide(cast.admin, conflicts[0].pk, Answer("c"))


def test_at_the_daily_limit_an_expert_decides_only_the_pair_in_hand(study, cast, conflicts, clock):
    change(study, daily_minutes=1)
    held = adjudication.claim_next(cast.eve)
    clock.advance(minutes=1)
    hours.note_activity(cast.eve)

    with pytest.raises(NoWorkError, match="limit"):
        adjudication.decide(cast.eve, conflicts[1].pk, Answer("n"))
    assert adjudication.decide(cast.eve, held.pk, Answer("n")).current


def test_a_paused_expert_gives_up_their_pair_and_gets_no_other(study, cast, conflicts):
    held = adjudication.claim_next(cast.eve)

    standing.set_paused(cast.admin, cast.eve.pk, paused=True)

    assert adjudication.claim_next(cast.eli) == held
    with pytest.raises(NoWorkError, match="paused"):
        adjudication.claim_next(cast.eve)
    with pytest.raises(NoWorkError, match="paused"):
        adjudication.decide(cast.eve, conflicts[1].pk, Answer("n"))
    standing.set_paused(cast.admin, cast.eli.pk, paused=True)
    assert stuck.count_by_cause(study) == {"no-expert": 2}


def test_taking_gold_away_does_not_change_what_an_experts_undo_reopens(cast, conflicts):
    old, latest = (adjudication.decide(cast.eve, pair.pk, Answer("n")) for pair in conflicts)
    promoting.promote(cast.admin, old.pair_id, explanation="Plain.")

    promoting.demote(cast.admin, old.pair_id)

    assert adjudication.latest_decision(cast.eve) == latest


@pytest.mark.parametrize("why", ["limit", "made gold"])
def test_an_undo_that_cannot_be_followed_through_leaves_the_label(
    study, cast, conflicts, clock, client_of, why
):
    pair = adjudication.decide(cast.eve, conflicts[0].pk, Answer("n")).pair
    if why == "limit":
        change(study, daily_minutes=1)
        clock.advance(minutes=1)
        hours.note_activity(cast.eve)
    else:
        promoting.promote(cast.admin, pair.pk, explanation="Plain.")

    reply = client_of(cast.eve).post(f"/studies/trial/adjudicate/{pair.pk}/undo/")

    pair.refresh_from_db()
    assert (reply.status_code, pair.label) == (409, "n")


def test_an_undo_reopens_the_pair_for_its_expert_and_repeats_safely(cast, conflicts, client_of):
    pair = adjudication.decide(cast.eve, conflicts[0].pk, Answer("n")).pair
    address = f"/studies/trial/adjudicate/{pair.pk}/"

    assert [client_of(cast.eve).post(f"{address}undo/").url for _ in range(2)] == [address] * 2

    assert list(pair.decisions.order_by("id").values_list("value", flat=True)) == ["n", "con"]
    assert adjudication.claim_next(cast.eli) == conflicts[1]
