"""How fast labels come in, and when the last one is due."""

import math
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Label, Study

# A whole week, so that it always holds one weekend.
_WINDOW = timedelta(days=7)
_DAY = timedelta(days=1)
_FURTHEST = 3650


@dataclass(frozen=True)
class Pace:
    """`labels` came in the last `days`. `reason` says why there is no `finish`."""

    labels: int
    days: float
    finish: date | None = None
    reason: str = ""

    @property
    def per_day(self) -> float:
        return self.labels / self.days


def measure(study: Study, *, needed: int) -> Pace:
    """A study younger than a week is measured since its first label, and over a day at least."""
    now, answers = timezone.now(), _first_answers(study)
    began = answers.order_by("created_at").values_list("created_at", flat=True).first()
    days = min(max(now - (began or now), _DAY), _WINDOW) / _DAY
    labels = answers.filter(created_at__gt=now - _WINDOW).count()
    if not needed:
        return Pace(labels, days, reason="No more labels are needed.")
    if not labels:
        return Pace(labels, days, reason="Nobody has labelled here in the last 7 days.")
    left = math.ceil(needed * days / labels)
    if left > _FURTHEST:
        return Pace(labels, days, reason="At this pace it is over ten years away.")
    return Pace(labels, days, timezone.localdate(now) + left * _DAY)


def by_day(study: Study, *, days: int = 14) -> dict[date, int]:
    """The labels given on each of the last days, by the reader's calendar."""
    today, answers = timezone.localdate(), _first_answers(study)
    return {
        day: answers.filter(created_at__gte=_start(day), created_at__lt=_start(day + _DAY)).count()
        for day in (today - ago * _DAY for ago in reversed(range(days)))
    }


def _first_answers(study: Study) -> QuerySet[Label]:
    """Work that brought the end nearer: no imported vote, check, revision, late or void label."""
    return study.labels.filter(
        source=Label.Source.QUEUE, seconds__isnull=False, counted=True, voided=False
    )


def _start(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))
