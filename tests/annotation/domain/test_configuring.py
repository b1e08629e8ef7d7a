import pytest

from annotation.domain import adjudication, audit, checklist, configuring, labelling, studies
from annotation.domain.answers import Answer
from annotation.domain.errors import RuleError
from annotation.domain.queue import leases
from annotation.domain.releases import freezing
from tests.factories import add_gold, add_papers, change, label_next


def quotas(study):
    return list(study.pairs.order_by("id").values_list("state", "quota", "needed"))


def done(admin):
    return [step.route for step in checklist.steps(admin) if step.done]


@pytest.fixture
def under_way(study, cast):
    """Pairs that are settled, decided, in conflict, begun and untouched."""
    pairs = add_papers(study, pairs=5)
    for value in "nccn":
        label_next(cast.ann, value)
    for value in "nnn":
        label_next(cast.ben, value)
    adjudication.decide(cast.eve, pairs[1].pk, Answer("c"))


def test_more_labels_per_pair_leaves_settled_pairs_alone(study, cast, under_way):
    configuring.change_settings(cast.admin, {"labels_per_pair": 3})
    assert quotas(study) == [
        *[("settled", 2, 0)] * 2,
        *[("conflict", 3, 1), ("open", 3, 2), ("open", 3, 3)],
    ]
    assert study.audit_entries.latest("id").detail == "labels per pair: from 2 to 3"


def test_fewer_labels_per_pair_settles_those_that_have_enough(study, cast, under_way):
    configuring.change_settings(cast.admin, {"labels_per_pair": 1})
    assert quotas(study)[2:] == [("conflict", 1, 0), ("settled", 1, 0), ("open", 1, 1)]


def test_a_late_label_takes_a_new_place(study, cast):
    [pair] = add_papers(study)
    late = leases.next_lease(cast.cat)
    leases.release(cast.cat)
    label_next(cast.ann, "c")
    label_next(cast.ben, "n")
    labelling.submit(cast.cat, late.token, Answer("n"))
    configuring.change_settings(cast.admin, {"labels_per_pair": 3})
    assert (quotas(study), pair.labels.votes().count()) == ([("conflict", 3, 0)], 3)


def test_saving_again_finishes_a_change_that_was_cut_short(study, cast):
    add_papers(study)
    change(study, labels_per_pair=4)
    assert configuring.change_settings(cast.admin, {}) == []
    assert quotas(study) == [("open", 4, 4)]


def test_only_a_new_strategy_asks_for_a_refit(study, cast):
    configuring.change_settings(cast.admin, {"strategy": "uncertainty", "refit_every": 9})
    assert study.jobs.count() == 0
    configuring.change_settings(cast.admin, {"strategy": "harvest"})
    assert study.jobs.get().kind == "refit"


@pytest.mark.parametrize(
    "wrong",
    [
        {"labels_per_pair": 2.5},
        {"pass_percent_n": 0},
        {"strategy": "best"},
        {"hourly_rate": "NaN"},
        {"currency": "€"},
        {"name": "Other"},
        {"name": "a\0b"},
        {"training_required": None},
        {"slug": "moved"},
    ],
)
def test_one_bad_setting_stops_the_whole_change(study, cast, wrong):
    studies.create_study("Other")
    with pytest.raises(RuleError):
        configuring.change_settings(cast.admin, {"lease_minutes": 5} | wrong)
    study.refresh_from_db()
    assert study.lease_minutes == 20


def test_the_checklist_follows_a_study_to_its_export(study, cast):
    assert done(cast.admin) == ["members"]
    [pair] = add_papers(study)
    label_next(cast.ann, "c")
    label_next(cast.ben, "n")
    assert done(cast.admin) == ["uploads", "guidelines", "members", "dashboard"]
    adjudication.decide(cast.eve, pair.pk, Answer("c"))
    assert checklist.next_step(checklist.steps(cast.admin)).route == "data"
    audit.record(cast.admin, "exported", "final labels as csv")
    assert checklist.next_step(checklist.steps(cast.admin)) is None
    add_gold(study)
    assert checklist.steps(cast.admin)[-1].status == "2 new final labels since the last export."
    freezing.freeze_now(study, "v1")
    assert checklist.steps(cast.admin)[-1].done


def test_training_needs_enough_gold_of_both_kinds(study, cast):
    change(study, training_required=True, first_round_size=2, second_round_size=2)
    add_gold(study, labels="cnnn")
    assert checklist.next_step(checklist.steps(cast.admin)).route == "gold"
    add_gold(study, labels="c")
    assert checklist.next_step(checklist.steps(cast.admin)).route == "quality"
