"""Active time, and the daily limit.

Time belongs to the person, not to a tab or a study. Each sign of work moves the end of their
latest span up to now, unless the pause was long enough to be idle. So no second counts twice.
"""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import F, Max, QuerySet, Sum
from django.utils import timezone

from annotation.domain.errors import NoWorkError
from annotation.models import Member, User, writing
from annotation.models.hours import WorkSpan
from annotation.models.prepared import Prepared, Slot

IDLE_AFTER = timedelta(minutes=3)
WARN_BEFORE = timedelta(minutes=15)
# Signs of work that come closer together than this are not worth a write.
_GRAIN = timedelta(seconds=1)
# The day on which the clocks go forward.
_SHORTEST_DAY = timedelta(hours=23)


@dataclass(frozen=True)
class Today:
    worked: timedelta
    limit: timedelta
    # None until the person starts work.
    ends_at: datetime | None
    counted_until: datetime | None = None

    @property
    def left(self) -> timedelta:
        return max(self.limit - self.worked, timedelta(0))

    @property
    def nearly_over(self) -> bool:
        return self.left <= WARN_BEFORE

    @property
    def is_up_to_date(self) -> bool:
        """Whether `note_activity` would have nothing to add."""
        return self.counted_until is not None and timezone.now() - self.counted_until < _GRAIN


def today(member: Member) -> Today:
    """What the person has worked today, in any study, against this study's limit."""
    found = _worked.first(member.user_id or 0, timezone.now())
    ends_at, worked, until = found or (None, timedelta(0), None)
    return Today(worked, timedelta(minutes=member.study.daily_minutes), ends_at, until)


def require_time_left(member: Member) -> Today:
    day = today(member)
    if day.ends_at and not day.left:
        zone = User.objects.get(memberships=member).time_zone
        again = day.ends_at.astimezone(ZoneInfo(zone))
        raise NoWorkError(
            f"You have reached today's limit of {clock(day.limit)} hours. "
            f"Work resumes on {again.day} {again:%B} at {again:%H:%M} ({zone})."
        )
    return day


@transaction.atomic(savepoint=False)
def note_activity(member: Member) -> None:
    """Count the time since the person's last sign of work. Take no other lock after this."""
    [(zone,)] = _locked_zone(member.user_id or 0)
    now = timezone.now()
    last = _last_span.first(member.user_id or 0)
    if last and now - last.end < _GRAIN:
        return
    if not today(member).left:
        return
    start = last.end if last and now - last.end <= IDLE_AFTER else now
    if last and now < last.day_ends_at:
        _add(member, last, start, now, (last.day, last.day_ends_at))
        return
    if last and start < last.day_ends_at:
        _add(member, last, start, last.day_ends_at, (last.day, last.day_ends_at))
        start = last.day_ends_at
    _add(member, None, start, now, _new_day(ZoneInfo(zone), now, last))


def note_reading(member: Member) -> None:
    """A page with a pair on it says that its reader is still there."""
    if not member.paused:
        note_activity(member)


def rate_of(member: Member) -> Decimal:
    return member.study.hourly_rate if member.hourly_rate is None else member.hourly_rate


def clock(duration: timedelta) -> str:
    """A duration as hours and minutes, such as 5:07."""
    hours, minutes = divmod(duration // timedelta(minutes=1), 60)
    return f"{hours}:{minutes:02}"


@Prepared
def _worked(user: Slot, now: Slot) -> QuerySet[WorkSpan, tuple[datetime, timedelta, datetime]]:
    days = WorkSpan.objects.filter(user=user, day_ends_at__gt=now).values_list("day_ends_at")
    return days.annotate(worked=Sum(F("end") - F("start")), until=Max("end"))


@Prepared
def _locked_zone(user: Slot) -> QuerySet[User, tuple[str]]:
    return User.objects.select_for_update(no_key=True).filter(pk=user).values_list("time_zone")


@Prepared
def _last_span(user: Slot) -> QuerySet[WorkSpan]:
    return WorkSpan.objects.filter(user=user).order_by("-day_ends_at", "-end")[:1]


def _new_day(zone: ZoneInfo, now: datetime, last: WorkSpan | None) -> tuple[date, datetime]:
    """A day's end is fixed when it begins, and a change of zone can lengthen but not shorten it."""
    day = now.astimezone(zone).date()
    ends_at = datetime.combine(day + timedelta(days=1), time(), zone)
    if last and ends_at < last.day_ends_at + _SHORTEST_DAY:
        ends_at += timedelta(days=1)
    return day, ends_at


def _add(
    member: Member,
    last: WorkSpan | None,
    start: datetime,
    end: datetime,
    day: tuple[date, datetime],
) -> None:
    rate, currency = rate_of(member), member.study.currency
    terms = (start, member.pk, rate, currency)
    if last and (last.end, last.member_id, last.hourly_rate, last.currency) == terms:
        last.end = end
        writing.update(last, "end")
        return
    WorkSpan.objects.create(
        member=member,
        user_id=member.user_id or 0,
        start=start,
        end=end,
        day=day[0],
        day_ends_at=day[1],
        hourly_rate=rate,
        currency=currency,
    )
