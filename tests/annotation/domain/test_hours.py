from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest

from annotation.domain import adjudication, hours, labelling, studies, timesheets
from annotation.domain.answers import Answer
from annotation.domain.errors import NotAllowedError, NoWorkError
from annotation.domain.queue import leases
from annotation.models import Role
from tests.factories import add_papers, change, ingest, make_member, row

MARCH = timesheets.Period(date(2031, 3, 1), date(2031, 3, 31))


def work(member, clock, minutes):
    hours.note_activity(member)
    for _ in range(minutes):
        clock.advance(minutes=1)
        hours.note_activity(member)


def days(member):
    return [
        (line.day.day, line.seconds // 60) for line in timesheets.lines(member, MARCH, of=member)
    ]


def test_idle_time_is_left_out(cast, clock):
    work(cast.ann, clock, 5)
    clock.advance(minutes=3, seconds=1)
    work(cast.ann, clock, 2)

    assert hours.today(cast.ann).worked == timedelta(minutes=7)


def test_reloads_two_tabs_and_two_studies_count_once(cast, clock):
    elsewhere = make_member(studies.create_study("Other"), "ann", Role.ANNOTATOR)
    hours.note_activity(cast.ann)
    for member in [cast.ann, elsewhere] * 4:
        clock.advance(seconds=30)
        hours.note_activity(member)
        hours.note_activity(cast.ann)

    assert hours.today(cast.ann).worked == timedelta(minutes=4)
    assert days(cast.ann) == days(elsewhere) == [(10, 2)]


def test_waiting_at_an_empty_queue_is_not_work(cast, clock):
    for _ in range(3):
        leases.next_lease(cast.ann)
        clock.advance(minutes=1)

    assert hours.today(cast.ann).worked == timedelta(0)


def test_the_limit_warns_takes_the_answer_in_hand_and_then_serves_nothing(study, cast, clock):
    change(study, daily_minutes=17)
    add_papers(study, pairs=2)
    work(cast.ann, clock, 1)
    assert not hours.today(cast.ann).nearly_over
    work(cast.ann, clock, 1)
    assert hours.today(cast.ann).nearly_over
    lease = leases.next_lease(cast.ann)
    work(cast.ann, clock, 18)

    assert labelling.submit(cast.ann, lease.token, Answer("c")).counted
    with pytest.raises(NoWorkError, match=r"limit of 0:17 hours.*11 March at 00:00 \(UTC\)"):
        leases.next_lease(cast.ann)
    assert days(cast.ann) == [(10, 17)]


def test_the_limit_holds_for_experts(study, cast, clock):
    change(study, daily_minutes=1)
    ingest(study, row(label="con"))
    work(cast.eve, clock, 1)

    with pytest.raises(NoWorkError):
        adjudication.claim_next(cast.eve)


def test_a_day_ends_at_the_persons_own_midnight(cast, clock):
    change(cast.ann.user, time_zone="Asia/Kolkata")
    clock.now = datetime(2031, 3, 10, 18, 27, 30, tzinfo=UTC)

    work(cast.ann, clock, 6)

    lines = timesheets.lines(cast.ann, MARCH, of=cast.ann)
    assert [(line.day.day, line.seconds) for line in lines] == [(10, 150), (11, 210)]


def test_changing_time_zone_neither_resets_the_limit_nor_shortens_the_next_day(study, cast, clock):
    change(study, daily_minutes=2)
    work(cast.ann, clock, 2)
    change(cast.ann.user, time_zone="Pacific/Kiritimati")
    clock.advance(hours=2)
    with pytest.raises(NoWorkError):
        hours.require_time_left(cast.ann)

    clock.now = datetime(2031, 3, 11, 0, 5, tzinfo=UTC)
    work(cast.ann, clock, 2)

    assert hours.today(cast.ann).ends_at == datetime(2031, 3, 12, 10, tzinfo=UTC)


def test_pay_is_exact_and_keeps_the_rate_at_which_it_was_worked(study, cast, clock):
    change(study, hourly_rate=Decimal("0.30"), currency="INR")
    work(cast.ann, clock, 1)
    change(cast.ann, hourly_rate=Decimal("450.10"))
    cast.ann.study = study
    work(cast.ann, clock, 7)

    assert "".join(timesheets.as_csv(cast.admin, MARCH)) == (
        "person,day,seconds,hours,hourly_rate,pay,currency\n"
        "ann,2031-03-10,60,0.0167,0.30,0.01,INR\n"
        "ann,2031-03-10,420,0.1167,450.10,52.51,INR\n"
    )
    assert timesheets.cost_so_far(study) == {"INR": Decimal("52.52")}


def test_a_rate_that_was_set_late_can_be_applied_and_is_audited(study, cast, clock):
    work(cast.ann, clock, 6)
    change(study, hourly_rate=Decimal(20))

    timesheets.reprice(cast.admin, MARCH)

    assert timesheets.cost_so_far(study) == {"USD": Decimal("2.00")}
    assert study.audit_entries.last().detail.endswith("0.00 USD to 2.00 USD")


@pytest.mark.parametrize("whose", ["ben", None])
def test_only_an_admin_reads_other_peoples_hours(cast, whose):
    with pytest.raises(NotAllowedError):
        timesheets.lines(cast.ann, MARCH, of=whose and cast.ben)
