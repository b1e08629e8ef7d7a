import random

import pytest
from django.db import IntegrityError

from annotation.domain import access, adjudication, guidelines, hours, labelling, patrol
from annotation.domain.answers import Answer
from annotation.domain.errors import NotFoundError, NoWorkError, RuleError
from annotation.domain.queue import leases
from annotation.models import Label
from tests.factories import add_gold, add_papers, change, label_next


def revisions(member):
    return list(member.labels.order_by("id").values_list("value", "current"))


@pytest.mark.parametrize(
    ("quota", "values", "outcome"),
    [
        (2, ["c"], ("open", "", "")),
        (2, ["c", "c"], ("settled", "c", "agreed")),
        (2, ["n", "n"], ("settled", "n", "agreed")),
        (2, ["c", "n"], ("conflict", "", "")),
        (2, ["con"], ("conflict", "", "")),
        (2, ["con", "con"], ("conflict", "", "")),
        (3, ["c", "c", "n"], ("conflict", "", "")),
        (1, ["n"], ("settled", "n", "single")),
    ],
)
def test_labels_settle_a_pair_or_send_it_to_an_expert(study, cast, quota, values, outcome):
    change(study, labels_per_pair=quota)
    add_papers(study)

    for member, value in zip([cast.ann, cast.ben, cast.cat], values, strict=False):
        pair = label_next(member, value).pair

    assert (pair.state, pair.label, pair.provenance) == outcome


def test_an_agreed_pair_takes_the_milder_severity_and_only_c_has_one(study, cast):
    add_papers(study, pairs=2)
    label_next(cast.ann, "c", "high")

    assert label_next(cast.ben, "c", "medium").pair.severity == "medium"
    assert label_next(cast.ann, "n", "high").pair.labels.get().severity == ""


def test_a_repeated_submit_makes_one_label(study, cast):
    add_papers(study)
    lease = label_next(cast.ann, "c", "low", "Both on the prose.")

    labelling.submit(cast.ann, lease.token, Answer("c", "low", "Both on the prose. "))

    assert revisions(cast.ann) == [("c", True)]


def test_a_changed_answer_keeps_the_old_one_and_resettles_the_pair(study, cast):
    add_papers(study)
    lease = label_next(cast.ann, "c")
    label_next(cast.ben, "n")

    label = labelling.submit(cast.ann, lease.token, Answer("n"))

    assert revisions(cast.ann) == [("c", False), ("n", True)]
    assert (label.pair.label, label.guidelines.version) == ("n", 1)
    assert study.audit_entries.get(action="revised a label").detail == "C to N"


def test_the_database_itself_refuses_a_second_current_label(study, cast):
    add_papers(study)
    label = label_next(cast.ann).pair.labels.get()
    label.pk, label.blind = None, False

    with pytest.raises(IntegrityError):
        label.save()


def test_undo_takes_the_label_back_and_serves_its_pair_again(study, cast):
    add_papers(study, pairs=3)
    first, second = label_next(cast.ann, "c"), label_next(cast.ann, "n")
    leases.next_lease(cast.ann)

    for lease in (second, first):
        assert labelling.latest_token(cast.ann) == lease.token
        labelling.undo(cast.ann, lease.token)
        labelling.undo(cast.ann, lease.token)
        assert leases.next_lease(cast.ann) == lease

    assert revisions(cast.ann) == [("c", False), ("n", False)]
    assert list(study.pairs.values_list("votes", flat=True)) == [0, 0, 0]
    assert not Label.objects.for_agreement().exists()


def test_a_late_label_counts_if_its_place_is_still_free(study, cast, clock):
    add_papers(study)
    lease = leases.next_lease(cast.ann)
    clock.advance(days=1)

    assert labelling.submit(cast.ann, lease.token, Answer("c")).counted


def test_a_late_label_for_a_full_pair_is_kept_but_not_counted(study, cast, clock):
    add_papers(study)
    lease = leases.next_lease(cast.ann)
    clock.advance(days=1)
    label_next(cast.ben, "n")
    label_next(cast.cat, "n")

    label = labelling.submit(cast.ann, lease.token, Answer("c"))

    assert (label.current, label.counted, label.pair.label, label.pair.votes) == (
        True,
        False,
        "n",
        2,
    )


def test_a_late_label_counts_once_the_lease_that_displaced_it_runs_out(study, cast, clock):
    add_papers(study)
    late = leases.next_lease(cast.ann)
    clock.advance(days=1)
    label_next(cast.ben, "c")
    leases.next_lease(cast.cat)
    assert not labelling.submit(cast.ann, late.token, Answer("c")).counted

    clock.advance(days=1)
    patrol.patrol("worker", [])

    assert study.pairs.get().label == "c"


def test_labels_lock_once_an_expert_has_decided(study, cast):
    add_papers(study)
    lease = label_next(cast.ann, "con")
    adjudication.decide(cast.eve, lease.pair_id, Answer("c"))

    with pytest.raises(RuleError, match="An expert has decided"):
        labelling.submit(cast.ann, lease.token, Answer("c"))
    with pytest.raises(RuleError, match="An expert has decided"):
        labelling.undo(cast.ann, lease.token)
    assert [entry.locked for entry in labelling.history(cast.ann)] == [True]


def test_a_hidden_check_can_be_revised_and_undone_like_any_pair(study, cast):
    random.seed(1)
    change(study, check_percent=50)
    add_papers(study, papers=9)
    add_gold(study)
    check = next(x for x in (label_next(cast.ann) for _ in range(9)) if x.pair.gold)

    labelling.submit(cast.ann, check.token, Answer("con"))
    assert not labelling.from_history(cast.ann, check.token).locked
    labelling.undo(cast.ann, check.token)

    assert leases.next_lease(cast.ann) == check


def test_kappa_keeps_the_last_label_made_before_a_reveal(study, cast):
    add_papers(study)
    lease = label_next(cast.ann, "n")
    labelling.submit(cast.ann, lease.token, Answer("c"))
    access.reveal(cast.ann, [lease.pair])

    labelling.submit(cast.ann, lease.token, Answer("con"))

    assert (Label.objects.for_agreement().get().value, Label.objects.votes().get().value) == (
        "c",
        "con",
    )


def test_a_token_works_only_for_the_person_it_was_served_to(study, cast):
    add_papers(study)

    with pytest.raises(NotFoundError):
        labelling.submit(cast.ben, leases.next_lease(cast.ann).token, Answer("c"))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Answer("maybe"), "one of: c, n, con"),
        (Answer("c", "grave"), "one of: low, medium, high"),
        (Answer("c", reason="x" * 2001), "2,001 characters"),
    ],
)
def test_a_bad_answer_names_its_fault(study, cast, answer, message):
    add_papers(study)

    with pytest.raises(RuleError, match=message):
        labelling.submit(cast.ann, leases.next_lease(cast.ann).token, answer)


def test_a_basis_with_characters_that_postgresql_refuses_is_still_saved(study, cast):
    add_papers(study)

    assert label_next(cast.ann, "c", basis="a\0b\ud800").pair.labels.get().basis == "ab?"


def test_undoing_and_answering_again_after_a_reveal_keeps_the_vote(study, cast):
    (pair,) = add_papers(study)
    lease = label_next(cast.ann, "c")
    label_next(cast.ben, "n")
    access.reveal(cast.ann, [pair])

    labelling.undo(cast.ann, lease.token)
    labelling.submit(cast.ann, lease.token, Answer("n"))

    pair.refresh_from_db()
    assert (pair.votes, pair.label) == (2, "n")
    assert cast.ann.labels.for_agreement().get().value == "c"


def test_undoing_a_late_label_does_not_take_the_place_of_its_holder(study, cast, clock):
    (pair,) = add_papers(study)
    label_next(cast.cat)
    late = leases.next_lease(cast.ann)
    clock.advance(minutes=21)
    held = leases.next_lease(cast.ben)
    labelling.submit(cast.ann, late.token, Answer("c"))

    labelling.undo(cast.ann, late.token)
    labelling.submit(cast.ann, late.token, Answer("n"))
    labelling.submit(cast.ben, held.token, Answer("n"))

    assert {label.member.name for label in pair.labels.votes()} == {"cat", "ben"}


def test_a_label_given_within_its_lease_is_in_kappa_though_an_expert_was_quicker(study, cast):
    (pair,) = add_papers(study)
    held = leases.next_lease(cast.ben)
    label_next(cast.ann, "con")
    adjudication.decide(cast.eve, pair.pk, Answer("c"))

    labelling.submit(cast.ben, held.token, Answer("n"))

    pair.refresh_from_db()
    assert (pair.labels.for_agreement().count(), pair.label) == (2, "c")


@pytest.mark.parametrize("why", ["paused", "training", "limit"])
def test_someone_who_may_not_work_cannot_label_their_skips(study, cast, clock, why):
    add_papers(study, pairs=2)
    skipped = leases.next_lease(cast.ann)
    leases.skip(cast.ann, skipped.token)
    in_hand = leases.next_lease(cast.ann)
    clock.advance(minutes=1)
    hours.note_activity(cast.ann)
    change(cast.ann, paused=why == "paused")
    change(study, training_required=why == "training", daily_minutes=1 if why == "limit" else 9)

    with pytest.raises(NoWorkError, match=why):
        labelling.submit(cast.ann, skipped.token, Answer("n"))
    assert labelling.submit(cast.ann, in_hand.token, Answer("n")).counted


def test_a_label_records_the_guidelines_that_stood_beside_its_pair(study, cast):
    add_papers(study, pairs=2)
    lease = leases.next_lease(cast.ann)
    guidelines.save(cast.eve, "Second.", base=1, note="Shorter.")
    unread = labelling.submit(cast.ann, lease.token, Answer("n"))
    revised = labelling.submit(cast.ann, lease.token, Answer("c"))
    lease = leases.next_lease(cast.ann)
    guidelines.save(cast.eve, "Third.", base=2, note="Other words.")
    guidelines.acknowledge(cast.ann, 3)
    read = labelling.submit(cast.ann, lease.token, Answer("n"))

    assert [label.guidelines.version for label in (unread, revised, read)] == [1, 2, 3]
