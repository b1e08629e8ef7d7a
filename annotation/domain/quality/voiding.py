"""Voiding a span of a person's labels, and undoing that.

The `Voiding` rows say which labels should be void, and batches then bring the labels into line.
So work that was cut short is finished by asking again, and spans may overlap.
"""

from dataclasses import dataclass
from datetime import UTC, datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.domain import access, audit, jobs, settling
from annotation.domain.answers import checked_text
from annotation.domain.batches import short_write
from annotation.domain.errors import NotFoundError, RuleError
from annotation.domain.quality.monitoring import find_person
from annotation.models import Decision, Label, Member, Pair, Role
from annotation.models.quality import Voiding

_BATCH = 25
# No label is older, and a date near the year 1 has no time in UTC to store.
_EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Preview:
    """What voiding would take. `end` is never in the future, so later work is never voided."""

    start: datetime
    end: datetime
    labels: int
    # Of those: votes on pairs that no decision holds, votes on decided pairs, and hidden checks.
    undecided: int
    decided: int
    checks: int
    # Not for the viewer's own labels, where the three would tell which was a check. They are 0.
    itemised: bool = True

    @property
    def uncounted(self) -> int:
        return self.labels - self.undecided - self.decided - self.checks


def preview(
    member: Member, person_id: int, *, start: datetime, end: datetime | None = None
) -> Preview:
    """Count the labels given from `start` to `end`, both included, that are not yet void."""
    person = find_person(member, person_id)
    start, end = max(start, _EARLIEST), min(end or timezone.now(), timezone.now())
    if start > end:
        raise RuleError("The span must start before it ends, and not in the future.")
    labels = _within(person, start, end).filter(current=True, voided=False)
    if person == member:
        return Preview(start, end, labels.count(), 0, 0, 0, itemised=False)
    decided = Exists(Decision.objects.filter(pair=OuterRef("pair"), current=True))
    return Preview(
        start=start,
        end=end,
        labels=labels.count(),
        undecided=labels.filter(~decided, counted=True).count(),
        decided=labels.filter(decided, counted=True).count(),
        checks=labels.filter(source=Label.Source.CHECK).count(),
    )


def void(
    member: Member,
    person_id: int,
    *,
    start: datetime,
    end: datetime | None = None,
    reason: str = "",
) -> Voiding:
    """Void the labels, which reopens their pairs unless a decision stands. Safe to repeat."""
    reason = checked_text(reason)
    with transaction.atomic():
        person = access.lock(find_person(member, person_id))
        span = preview(member, person_id, start=start, end=end)
        same = person.voidings.filter(undone=False, start=span.start)
        voiding = (same.filter(end=span.end) if span.labels else same).last()
        if voiding is None:
            if not span.labels:
                raise RuleError(f"{person.name} has no labels to void in that span.")
            voiding = person.voidings.create(
                start=span.start,
                end=span.end,
                reason=reason,
                label_count=span.labels,
                made_by=member,
            )
            audit.record(member, "voided labels", _described(voiding))
    return finish(member, voiding.pk)


def undo(member: Member, voiding_id: int) -> Voiding:
    """Restore the labels. One whose place has been filled since is kept, but not counted."""
    voiding = _find(member, voiding_id)
    with transaction.atomic():
        access.lock(voiding.member)
        if Voiding.objects.filter(pk=voiding.pk, undone=False).update(undone=True, applied=False):
            audit.record(member, "restored voided labels", _described(voiding))
    return finish(member, voiding.pk)


def finish(member: Member, voiding_id: int) -> Voiding:
    """Apply a voiding, or its undoing, to the labels that it has not reached yet."""
    voiding = _find(member, voiding_id)
    if not voiding.applied:
        while _apply_batch(voiding):
            pass
        jobs.request(member.study, "refit")
    return _find(member, voiding_id)


def history(member: Member, person_id: int) -> QuerySet[Voiding]:
    return find_person(member, person_id).voidings.select_related("made_by").order_by("-id")


def _find(member: Member, voiding_id: int) -> Voiding:
    access.require(member, Role.ADMIN)
    voiding = Voiding.objects.filter(pk=voiding_id, member__study=member.study).first()
    if voiding is None:
        raise NotFoundError("There is no such voiding in this study.")
    return voiding


def _within(person: Member, start: datetime, end: datetime) -> QuerySet[Label]:
    """Hidden checks too: a label that could still be revised would stand out as one."""
    return person.labels.filter(created_at__range=(start, end)).exclude(source=Label.Source.GOLD)


def _apply_batch(voiding: Voiding) -> bool:
    """Put some of the span's labels right, and say whether there were any."""
    with short_write():
        person = access.lock(voiding.member)
        covered = Q(pk__in=[])
        for span in person.voidings.filter(undone=False).values_list("start", "end"):
            covered |= Q(created_at__range=span)
        wrong = _within(person, voiding.start, voiding.end).filter(
            (covered & Q(voided=False)) | (~covered & Q(voided=True))
        )
        ids = list(wrong.values_list("pair", flat=True)[:_BATCH])
        for pair in Pair.objects.filter(pk__in=ids).select_for_update(no_key=True).order_by("pk"):
            own = pair.labels.filter(member=person)
            returning = own.filter(~covered, current=True, voided=True, source=Label.Source.QUEUE)
            if returning.exists() and pair.labels.votes().count() >= pair.quota:
                # Like a late label, which `settle` counts if a place comes free.
                own.update(counted=False)
            own.exclude(source=Label.Source.GOLD).filter(covered).update(voided=True)
            own.filter(~covered).update(voided=False)
            settling.settle(pair)
        if not ids:
            Voiding.objects.filter(pk=voiding.pk).update(applied=True)
    return bool(ids)


def _described(voiding: Voiding) -> str:
    start, end = (f"{at.astimezone(UTC):%Y-%m-%d %H:%M}" for at in (voiding.start, voiding.end))
    return f"{voiding.member.name}: {voiding.label_count} from {start} to {end} UTC"
