from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from annotation.domain import adjudication, agreement, labelling
from annotation.domain.answers import Answer
from annotation.domain.errors import NotAllowedError, NoWorkError, RuleError
from annotation.domain.quality import monitoring, standing, voiding
from annotation.domain.quality.scores import Score
from annotation.domain.queue import leases
from annotation.models import Label
from benchmarks.flags import share_flagged
from tests.factories import add_gold, add_papers, change, ingest, label_next, row

LONG_AGO = timezone.now() - timedelta(days=1)
scores = st.integers(1, 300).flatmap(lambda n: st.builds(Score, st.integers(0, n), st.just(n)))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(scores, scores)
def test_the_statistics_match_scipy(score, other):
    test = stats.binomtest(score.right, score.total, 0.7, alternative="less")
    wilson = stats.binomtest(score.right, score.total).proportion_ci(method="wilson")
    table = [[x.right, x.total - x.right] for x in (score, other)]
    assert score.interval == pytest.approx(tuple(wilson))
    assert score.chance_at(0.7) == pytest.approx(test.pvalue)
    assert score.chance_beside(other) == pytest.approx(stats.fisher_exact(table, "less").pvalue)


def test_exactly_the_pass_mark_passes():
    assert [Score(right, 40).reaches(70) for right in (27, 28)] == [False, True]


@pytest.mark.parametrize(
    ("case", "people", "least", "most"),
    [
        ("steady, 30 checks", 200, 0, 0.005),
        ("steady, 300 checks", 100, 0, 0.05),
        ("guesses 30 after 100 steady", 100, 0.7, 1),
        ("always N, 60 checks", 100, 0.8, 1),
        ("median 5 s, 1,000 labels", 20, 0, 0),
        ("median 1 s, 40 labels", 100, 0.95, 1),
    ],
)
def test_flags_find_the_careless_and_spare_the_steady(case, people, least, most):
    assert least <= share_flagged(case, people) <= most


def test_checks_are_scored_by_class_and_raise_flags_until_they_are_voided(study, cast):
    Label.objects.bulk_create(
        Label(
            study=study,
            pair=x,
            member=cast.ben,
            value="n",
            source="check",
            counted=False,
            seconds=1,
        )
        for x in add_gold(study, labels="c" * 6 + "n" * 15)
    )
    record = monitoring.overview(cast.admin)[0]
    assert (record.person, record.median_seconds) == (cast.ben, 1)
    assert (record.checks, record.checks_c, record.checks_n) == (
        Score(15, 21),
        Score(0, 6),
        Score(15, 15),
    )
    assert [flag.title for flag in record.flags] == ["Low accuracy on C", "Implausible speed"]
    voiding.void(cast.admin, cast.ben.pk, start=record.flags[0].since)
    assert monitoring.record_of(cast.admin, cast.ben.pk).flags == []
    with pytest.raises(NotAllowedError):
        monitoring.overview(cast.eve)


def test_pausing_frees_the_held_pair_and_is_audited_once(study, cast):
    change(study, labels_per_pair=1)
    (pair,) = add_papers(study)
    leases.next_lease(cast.ann)
    for _ in range(2):
        standing.set_paused(cast.admin, cast.ann.pk, paused=True)
    with pytest.raises(NoWorkError):
        leases.next_lease(cast.ann)
    assert leases.next_lease(cast.ben).pair == pair
    assert study.audit_entries.filter(action="paused a person", detail="ann").count() == 1


def states(study):
    return sorted(study.pairs.values_list("state", "label", "votes"))


def test_voiding_reopens_pairs_but_leaves_decisions_and_earlier_labels(study, cast):
    add_papers(study, pairs=3)
    label_next(cast.ann)
    start = timezone.now()
    label_next(cast.ann)
    decided = label_next(cast.ann, "con").pair
    for _ in range(3):
        label_next(cast.ben)
    adjudication.decide(cast.eve, decided.pk, Answer("c"))
    before = states(study)

    preview = voiding.preview(cast.admin, cast.ann.pk, start=start)
    assert (preview.labels, preview.undecided, preview.decided, preview.checks) == (2, 1, 1, 0)
    first, again = (voiding.void(cast.admin, cast.ann.pk, start=start) for _ in range(2))
    assert first == again
    assert states(study) == [("open", "", 1), ("settled", "c", 1), ("settled", "n", 2)]
    assert agreement.measure(study).couples[0].kappa.n == 1
    assert leases.next_lease(cast.ann) is None

    for _ in range(2):
        voiding.undo(cast.admin, first.pk)
    assert states(study) == before
    actions = study.audit_entries.filter(action__contains="voided").order_by("id")
    assert [entry.action for entry in actions] == ["voided labels", "restored voided labels"]
    with pytest.raises(RuleError, match="no labels to void"):
        voiding.void(cast.admin, cast.cat.pk, start=LONG_AGO)


def test_undoing_keeps_the_labels_given_meanwhile_and_never_counts_too_many(study, cast):
    (pair,) = add_papers(study)
    label_next(cast.ann, "c")
    label_next(cast.ben, "n")
    voided = voiding.void(cast.admin, cast.ann.pk, start=LONG_AGO)
    label_next(cast.cat, "n")
    voiding.undo(cast.admin, voided.pk)
    assert states(study) == [("settled", "n", 2)]
    assert list(cast.ann.labels.values_list("voided", "counted")) == [(False, False)]

    voiding.void(cast.admin, cast.cat.pk, start=LONG_AGO)
    assert {label.member for label in pair.labels.votes()} == {cast.ann, cast.ben}


def test_a_label_in_hand_during_the_undo_is_kept_but_not_counted(study, cast):
    add_papers(study)
    label_next(cast.ann)
    label_next(cast.ben)
    voided = voiding.void(cast.admin, cast.ann.pk, start=LONG_AGO)
    lease = leases.next_lease(cast.cat)
    voiding.undo(cast.admin, voided.pk)
    assert not labelling.submit(cast.cat, lease.token, Answer("c")).counted
    assert states(study) == [("settled", "n", 2)]


def test_overlapping_spans_and_unfinished_work_come_out_right(study, cast):
    ingest(study, *(row("p", n, label="n", annotator="zed") for n in range(30)))
    zed = study.members.get(name="zed")
    middle = timezone.now() - timedelta(hours=1)
    zed.labels.filter(pk__in=zed.labels.values("pk")[:3]).update(created_at=middle)
    narrow = voiding.void(cast.admin, zed.pk, start=middle, end=middle)
    wide = voiding.void(cast.admin, zed.pk, start=LONG_AGO)
    assert (narrow.label_count, wide.label_count, study.labels.votes().count()) == (3, 27, 0)
    voiding.undo(cast.admin, narrow.pk)
    assert study.labels.votes().count() == 0
    change(wide, undone=True, applied=False)
    assert voiding.finish(cast.admin, wide.pk).applied
    assert states(study) == [("open", "", 1)] * 30


def test_a_span_may_start_at_the_first_date_that_a_browser_offers(study, cast):
    add_papers(study)
    label_next(cast.ann)

    done = voiding.void(cast.admin, cast.ann.pk, start=datetime(1, 1, 1, tzinfo=ZoneInfo("Japan")))

    assert (done.label_count, cast.ann.labels.get().voided) == (1, True)


def test_an_admin_who_also_labels_is_not_shown_their_own_checks(study, cast):
    pair, _ = add_gold(study)
    change(cast.ann, is_admin=True)
    cast.ann.labels.create(study=study, pair=pair, value="c", source="check", counted=False)

    assert monitoring.record_of(cast.admin, cast.ann.pk).checks == Score(1, 1)
    assert monitoring.record_of(cast.ann, cast.ann.pk).checks == Score(0, 0)
    assert {record.checks for record in monitoring.overview(cast.ann)} == {Score(0, 0)}
