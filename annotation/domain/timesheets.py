"""Hours and pay, in exact decimals."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from django.db import transaction
from django.db.models import F, QuerySet, Sum

from annotation.domain import access, audit, hours
from annotation.models import Member, Role, Study
from annotation.models.hours import WorkSpan
from corpus.writing import write_csv

_CENT = Decimal("0.01")


@dataclass(frozen=True)
class Period:
    """Days by each person's own calendar, both ends included."""

    first: date
    last: date


@dataclass(frozen=True)
class Line:
    """One person's day at one rate."""

    name: str
    day: date
    seconds: int
    hourly_rate: Decimal
    currency: str

    @property
    def worked(self) -> timedelta:
        return timedelta(seconds=self.seconds)

    @property
    def pay(self) -> Decimal:
        return (self.hourly_rate * self.seconds / 3600).quantize(_CENT, ROUND_HALF_UP)


@dataclass(frozen=True)
class Total:
    name: str
    worked: timedelta
    pay: dict[str, Decimal]


def lines(member: Member, period: Period, *, of: Member | None = None) -> list[Line]:
    """One person's timesheet, or everyone's. Only an admin may read another's."""
    return _lines(_spans(member, period, of))


def totals(found: Iterable[Line]) -> list[Total]:
    """Each person's sums. Pay is the sum of the rounded lines, so that a sheet adds up."""
    by_name = defaultdict(list)
    for line in found:
        by_name[line.name].append(line)
    return [
        Total(name, sum((line.worked for line in own), timedelta(0)), pay_of(own))
        for name, own in by_name.items()
    ]


def pay_of(found: Iterable[Line]) -> dict[str, Decimal]:
    """The pay in each currency."""
    pay: dict[str, Decimal] = defaultdict(Decimal)
    for line in found:
        pay[line.currency] += line.pay
    return dict(pay)


def cost_so_far(study: Study) -> dict[str, Decimal]:
    return pay_of(_lines(WorkSpan.objects.filter(member__study=study)))


def as_csv(member: Member, period: Period, *, of: Member | None = None) -> Iterator[str]:
    found = lines(member, period, of=of)
    audit.record(member, "exported", f"timesheet of {_describe(period, of)}")
    rows = (
        (
            x.name,
            x.day,
            x.seconds,
            f"{Decimal(x.seconds) / 3600:.4f}",
            x.hourly_rate,
            x.pay,
            x.currency,
        )
        for x in found
    )
    columns = ("person", "day", "seconds", "hours", "hourly_rate", "pay", "currency")
    return write_csv(rows, columns=columns)


@transaction.atomic
def reprice(member: Member, period: Period, *, of: Member | None = None) -> None:
    """Apply today's rates to a period. Otherwise time keeps the rate at which it was worked."""
    access.require(member, Role.ADMIN)
    spans, study = _spans(member, period, of), member.study
    before = pay_of(_lines(spans))
    for person in study.members.filter(pk__in=spans.values("member")):
        spans.filter(member=person).update(
            hourly_rate=hours.rate_of(person), currency=study.currency
        )
    change = f"{_amounts(before)} to {_amounts(pay_of(_lines(spans)))}"
    audit.record(member, "repriced hours", f"{_describe(period, of)}: {change}")


def _spans(member: Member, period: Period, of: Member | None) -> QuerySet[WorkSpan]:
    access.require(member, *(Role if of == member else [Role.ADMIN]))
    spans = WorkSpan.objects.filter(
        member__study=member.study, day__range=(period.first, period.last)
    )
    return spans.filter(member=of) if of else spans


def _lines(spans: QuerySet[WorkSpan]) -> list[Line]:
    columns = ("member__name", "day", "hourly_rate", "currency")
    rows = spans.values_list(*columns).annotate(worked=Sum(F("end") - F("start")))
    return [
        Line(name, day, seconds, rate, currency)
        for name, day, rate, currency, worked in rows.order_by(*columns)
        if (seconds := round(worked.total_seconds()))
    ]


def _describe(period: Period, of: Member | None) -> str:
    return f"{of.name if of else 'everyone'}, {period.first} to {period.last}"


def _amounts(pay: dict[str, Decimal]) -> str:
    return " and ".join(f"{amount} {currency}" for currency, amount in pay.items()) or "nothing"
