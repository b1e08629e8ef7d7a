"""Who may be served, and which pairs."""

from datetime import datetime

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.domain import access, hours
from annotation.domain.errors import NoWorkError
from annotation.domain.settling import live_leases
from annotation.models import Label, Lease, Member, Pair, Reveal, Role
from annotation.models.prepared import Prepared, Slot
from annotation.models.training import DrawnPair


class UntrainedError(NoWorkError):
    """The member has yet to pass the training rounds."""


def require_fit_to_work(member: Member) -> hours.Today:
    access.require(member, Role.ANNOTATOR)
    if member.paused:
        raise NoWorkError("An admin has paused your work. Your labels so far are kept.")
    if member.study.training_required and member.qualification == Member.Qualification.PENDING:
        raise UntrainedError("This study asks you to pass its training rounds before you label.")
    return hours.require_time_left(member)


def new_to(member: Member) -> Q:
    """Pairs that the member has not labelled, skipped, been told about or been barred from."""
    theirs = {"member": member, "pair": OuterRef("pk")}
    finished = (Lease.State.ANSWERED, Lease.State.SKIPPED)
    return Q(
        ~Exists(Label.objects.filter(**theirs, current=True)),
        ~Exists(Lease.objects.filter(**theirs, state__in=finished)),
        ~Exists(Reveal.objects.filter(**theirs)),
        access.not_barred(member),
    )


def with_room(now: datetime) -> Q:
    """Pairs that need more labels than are out on lease, and are not being made gold."""
    held = live_leases(now).filter(pair=OuterRef("pk")).values("pair").annotate(count=Count("*"))
    # The first test adds nothing to the second, but lets the database use its partial indexes.
    room = Q(needed__gt=0) & Q(needed__gt=Coalesce(Subquery(held.values("count")), 0))
    return room & Q(~Exists(DrawnPair.objects.filter(pair=OuterRef("pk"))))


def has_room(pair: Pair, member: Member) -> bool:
    """Whether a locked pair has a place that nobody else holds."""
    return pair.needed > len(_other_holders(pair, member, timezone.now()))


@Prepared
def _other_holders(pair: Slot, member: Slot, now: Slot) -> QuerySet[Lease, tuple[int]]:
    return live_leases(now).filter(pair=pair).exclude(member=member).values_list("member")
