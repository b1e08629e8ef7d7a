"""Handing out pairs, never to more people than the study asks for."""

from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.domain import access, hours, settling
from annotation.domain.errors import NotFoundError
from annotation.domain.queue import eligibility, serving, visits
from annotation.models import Bar, Lease, Member, Role
from annotation.models.prepared import Prepared, Slot


@transaction.atomic
def next_lease(member: Member) -> Lease | None:
    """The pair that the annotator holds, or else their next one. None if there is none."""
    member = access.lock(member)
    day = eligibility.require_fit_to_work(member)
    lease = _find_work(member)
    if lease and not day.is_up_to_date:
        hours.note_activity(member)
    return lease


def _find_work(member: Member) -> Lease | None:
    if latest := _held_or_latest.first(member):
        if latest.state == Lease.State.HELD and _renew(member, latest):
            return latest
        if lease := serving.serve(member, latest.visit, beside=latest.pair.review_pair_id):
            return lease
    for visit in visits.proposals(member):
        if lease := serving.serve(member, visit, beside=None):
            return lease
    return None


@Prepared
def _held_or_latest(member: Slot) -> QuerySet[Lease]:
    own = Lease.objects.filter(member=member).values("pk")
    wanted = Coalesce(own.filter(state=Lease.State.HELD), own.order_by("-served_at")[:1])
    return Lease.objects.filter(pk=wanted).select_related("visit", "pair")


def leases_of(member: Member) -> QuerySet[Lease]:
    """Every lease of the member's, but for papers that they have since been barred from."""
    access.require(member, Role.ANNOTATOR)
    return unbarred(member)


def unbarred(member: Member) -> QuerySet[Lease]:
    """`leases_of` for a prepared query, whose caller checks the role."""
    bar = Bar.objects.filter(member=member, paper=OuterRef("pair__paper"))
    return Lease.objects.filter(~Exists(bar), member=member)


def find_lease(member: Member, token: UUID) -> Lease:
    return _find(member, token, lock=False)


def lock_lease(member: Member, token: UUID) -> Lease:
    """Find a lease, holding the rows of its member and its pair."""
    return _find(access.lock(member), token, lock=True)


def _find(member: Member, token: UUID, *, lock: bool) -> Lease:
    access.require(member, Role.ANNOTATOR)
    lease = _by_token.first(token, lock=lock)
    if lease is None or lease.member_id != member.pk:
        raise NotFoundError("That pair was not served to you, or is no longer open to you.")
    lease.member = member
    return lease


@Prepared
def _by_token(token: Slot, *, lock: bool) -> QuerySet[Lease]:
    bar = Bar.objects.filter(member=OuterRef("member"), paper=OuterRef("pair__paper"))
    found = Lease.objects.filter(~Exists(bar), token=token).select_related("pair")
    return found.select_for_update(no_key=True, of=["pair"]) if lock else found


def hold_again(lease: Lease) -> None:
    """Make a locked lease the member's one held lease."""
    release(lease.member)
    lease.state, lease.served_at = Lease.State.HELD, timezone.now()
    lease.expires_at = serving.expiry(lease.member)
    lease.save()


def release(member: Member) -> None:
    """Give up the member's place on the pair that they hold."""
    member.leases.filter(state=Lease.State.HELD).update(state=Lease.State.RELEASED)


def reach_step(member: Member, token: UUID, step: int) -> None:
    """Note how far the annotator has read, so that no step is asked twice."""
    step = min(step, serving.DECISION)
    leases_of(member).filter(token=token, step__lt=step).update(step=step)


@transaction.atomic
def skip(member: Member, token: UUID) -> None:
    """Leave a pair to others."""
    lease = lock_lease(member, token)
    if lease.state != Lease.State.ANSWERED:
        lease.state = Lease.State.SKIPPED
        lease.save(update_fields=["state"])
        settling.settle(lease.pair)


def skipped(member: Member) -> QuerySet[Lease]:
    """All of the member's skips: leaving out settled pairs would give hidden checks away."""
    return leases_of(member).filter(state=Lease.State.SKIPPED)


def take_back_skips(member: Member) -> None:
    skipped(member).update(state=Lease.State.RELEASED)


def _renew(member: Member, lease: Lease) -> bool:
    pair = access.pairs_for(member).select_for_update(no_key=True).filter(pk=lease.pair_id).first()
    keeps = pair is not None and (
        lease.expires_at > timezone.now()
        or lease.strategy == visits.CHECK
        or eligibility.has_room(pair, member)
    )
    if keeps:
        lease.expires_at = serving.expiry(member)
        lease.save(update_fields=["expires_at"])
    else:
        release(member)
    return keeps
