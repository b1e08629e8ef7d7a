import pytest

from annotation.domain import access, adjudication, agreement, retagging
from annotation.domain.answers import Answer
from annotation.domain.errors import NotAllowedError, NotFoundError, RuleError
from annotation.domain.gold import drawing, promoting, reconciling, supply
from annotation.domain.gold.supply import Amount
from annotation.domain.queue import leases
from annotation.models import Bar
from tests.factories import add_gold, add_papers, change, ingest, label_next, row


def label_draw(expert, values, basis=""):
    for value in values:
        pair, _ = drawing.next_pair(expert)
        drawing.submit(expert, pair.pk, Answer(value, reason=basis))


def test_a_draw_takes_whole_untouched_papers_from_the_train_split(study, cast):
    add_papers(study, pairs=3)
    label_next(cast.ann)
    add_papers(study, pairs=3, split="test")
    add_gold(study)
    free = add_papers(study, papers=3, pairs=3)

    assert drawing.draw(cast.admin, 4) == 6
    assert drawing.draw(cast.eve, 100) == 3
    assert set(drawing.drawn(study)) == set(free)
    with pytest.raises(RuleError, match="No paper is left"):
        drawing.draw(cast.admin, 1)
    with pytest.raises(NotAllowedError):
        drawing.draw(cast.ann, 1)


def test_two_experts_label_apart_then_accept_and_reconcile(study, cast):
    same, split, unsure = add_papers(study, pairs=3)
    drawing.draw(cast.admin, 3)
    label_draw(cast.eve, ["c", "c", "con"], "Opposite verdicts.")
    with pytest.raises(RuleError, match="yet to label"):
        reconciling.open_disputed(cast.eli, split.pk)
    assert reconciling.accept_agreed(cast.eve) == 0
    label_draw(cast.eli, ["c", "n", "con"], "One section.")

    assert list(reconciling.disputed(cast.admin)) == [split, unsure]
    assert reconciling.accept_agreed(cast.eve) == 1
    with pytest.raises(RuleError, match="Write an explanation"):
        reconciling.reconcile(cast.eve, split.pk, Answer("n"))
    for _ in range(2):
        reconciling.reconcile(cast.eve, split.pk, Answer("n", reason="Different parts."))
    with pytest.raises(RuleError, match="has been decided"):
        reconciling.reconcile(cast.eli, split.pk, Answer("c", reason="Too late."))
    reconciling.reconcile(cast.eli, unsure.pk, Answer("excluded", reason="Needs the paper."))

    assert list(promoting.gold_pairs(cast.eve).values_list("pk", "label", "explanation")) == [
        (same.pk, "c", "Opposite verdicts.\nOne section."),
        (split.pk, "n", "Different parts."),
    ]
    assert not drawing.drawn(study)
    assert not study.labels.votes()
    assert agreement.measure(study).couples == []
    assert reconciling.expert_agreement(study).value == pytest.approx(0.5)


def test_a_lone_expert_s_labels_are_enough_until_a_second_joins(study, cast):
    change(cast.eli, active=False)
    first, second = add_papers(study, pairs=2)
    drawing.draw(cast.eve, 1)
    label_draw(cast.eve, ["n", "con"])
    assert list(reconciling.agreed(cast.eve)) == [first]
    assert list(reconciling.disputed(cast.eve)) == [second]
    change(cast.eli, active=True)
    assert not reconciling.agreed(cast.eve)
    Bar.objects.create(member=cast.eli, paper=first.paper, set_by=cast.admin)
    assert drawing.next_pair(cast.eli) is None
    assert reconciling.accept_agreed(cast.eve) == 1


def test_an_expert_who_also_annotates_has_one_label_a_pair(study, cast):
    change(cast.eve, is_annotator=True)
    add_papers(study, pairs=2)
    drawing.draw(cast.eve, 1)
    label_draw(cast.eve, "c")
    drawing.cancel(cast.eve)
    lease = label_next(cast.eve)
    assert leases.next_lease(cast.eve) is None
    with pytest.raises(RuleError, match="no longer waits"):
        drawing.submit(cast.eve, lease.pair_id, Answer("c"))
    assert sorted(cast.eve.labels.values_list("source", "counted")) == [
        ("gold", False),
        ("queue", True),
    ]


def test_a_gold_label_is_sent_once_and_undone_only_while_blind(study, cast):
    first, second = add_papers(study, pairs=2)
    drawing.draw(cast.eve, 1)
    assert drawing.next_pair(cast.eve) == (first, 1)
    for _ in range(2):
        drawing.submit(cast.eve, first.pk, Answer("c"))
    assert drawing.next_pair(cast.eve) == (second, 3)
    drawing.undo(cast.eve, drawing.latest_undoable(cast.eve))
    label_draw(cast.eve, "n")
    access.reveal(cast.eve, [first])
    with pytest.raises(RuleError, match="stays as it is"):
        drawing.undo(cast.eve, first.pk)
    assert list(first.labels.order_by("id").values_list("value", "current")) == [
        ("c", False),
        ("n", True),
    ]


def test_gold_that_is_taken_away_goes_back_to_what_it_was(study, cast):
    add_papers(study, pairs=2)
    agreed, disputed = (label_next(cast.ann, "c").pair for _ in range(2))
    with pytest.raises(RuleError, match="final label"):
        promoting.promote(cast.eve, agreed.pk, explanation="Too soon.")
    for _ in range(2):
        label_next(cast.ben, "c" if leases.next_lease(cast.ben).pair == agreed else "n")
    adjudication.decide(cast.eve, disputed.pk, Answer("n", reason="Mine."))
    imported, _ = add_gold(study)
    with pytest.raises(RuleError, match="changed to C"):
        promoting.promote(cast.eve, agreed.pk, explanation="Plain.", label="n")
    for pair in (agreed, disputed, disputed):
        assert promoting.promote(cast.admin, pair.pk, explanation="Plain.").pair.gold

    after = [promoting.demote(cast.eli, pair.pk) for pair in (agreed, disputed, imported)]
    assert [(x.state, x.label, x.provenance, x.needed) for x in after] == [
        ("settled", "c", "agreed", 0),
        ("settled", "n", "expert", 0),
        ("open", "", "", 2),
    ]
    assert [x.provenance for x in disputed.decisions.order_by("id")] == ["expert", "gold", "expert"]
    ingest(study, row(imported.paper.key, 0, label="c"), gold=True)
    assert study.pairs.get(pk=imported.pk).gold
    Bar.objects.create(member=cast.eli, paper=agreed.paper, set_by=cast.admin)
    with pytest.raises(NotFoundError):
        promoting.promote(cast.eli, agreed.pk, explanation="Barred.")


def test_the_supply_says_what_is_missing(study, cast):
    change(study, training_required=True, first_round_size=5, second_round_size=4, check_percent=50)
    add_gold(study, papers=3, labels="cnn")
    add_papers(study, pairs=9)
    stock = supply.measure(study)
    assert (stock.gold, stock.papers, stock.unexplained) == (Amount(3, 6), 3, 9)
    assert stock.training == supply.Need(wanted=Amount(4, 5), missing=Amount(1, 0))
    assert str(stock.with_retake.missing) == "3 C and 1 N"
    assert (stock.checks_wanted, stock.checks_missing, stock.to_draw) == (6, 5, 20)


def test_taking_gold_away_does_not_bring_back_an_exclusion_that_was_lifted(study, cast):
    (pair,) = add_papers(study)
    label_next(cast.ann, "c"), label_next(cast.ben, "c")
    tags = retagging.tags_of(pair.first.review)
    retagging.correct_tags(cast.eve, pair.first.review_id, remove=tags)
    retagging.correct_tags(cast.eve, pair.first.review_id, add=tags)
    promoting.promote(cast.eve, pair.pk, explanation="Plain.")

    after = promoting.demote(cast.eve, pair.pk)

    assert (after.state, after.label, after.provenance) == ("settled", "c", "agreed")
