from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.domain import labelling, pace
from annotation.domain.answers import Answer
from tests.factories import add_papers, label_next
from tests.votes import add_checks, add_votes


def label_days_ago(member, *ages):
    for age in ages:
        labels = member.labels.filter(pair=label_next(member).pair)
        labels.update(created_at=timezone.now() - timedelta(days=age))


def test_imported_votes_and_checks_are_not_pace(study, cast):
    add_checks(study, cast.ann, gold="cn", given="cn")
    add_votes(study)
    assert pace.measure(study, needed=5) == pace.Pace(
        0, 1, None, "Nobody has labelled here in the last 7 days."
    )


def test_a_first_day_counts_as_a_whole_one_and_a_revision_as_nothing(study, cast):
    add_papers(study, pairs=3)
    label_next(cast.ann)
    labelling.submit(cast.ann, label_next(cast.ann).token, Answer("c"))
    assert pace.measure(study, needed=5) == pace.Pace(2, 1, timezone.localdate() + timedelta(3))


def test_pace_is_taken_over_the_last_week(study, cast):
    add_papers(study, pairs=4)
    label_days_ago(cast.ann, 20, 6, 2, 2)
    found, today = pace.measure(study, needed=30), timezone.localdate()
    assert (found.per_day, found.finish) == (pytest.approx(3 / 7), today + timedelta(70))
    assert list(pace.by_day(study, days=7).values()) == [1, 0, 0, 0, 2, 0, 0]
    assert pace.measure(study, needed=10**7).reason == "At this pace it is over ten years away."
    assert pace.measure(study, needed=0).reason == "No more labels are needed."
