"""Handing out pairs, never to more people than the study asks for."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Case, Q, QuerySet, When
from django.utils import timezone

from annotation.domain import access, hours, settling
from annotation.domain.errors import NotFoundError
from annotation.domain.queue import eligibility, visits
from annotation.models import Lease, Member, Pair, Role, TrainedModel, Visit

PAPER, REVIEWS, DECISION = 1, 2, 3


@transaction.atomic
def next_lease(member: Member) -> Lease | None:
    """The pair that the annotator holds, or else their next one. None if there is none."""
    member = access.lock(member)
    eligibility.require_fit_to_work(member)
    if lease := _find_work(member):
        hours.note_activity(member)
    return lease


def _find_work(member: Member) -> Lease | None:
    for held in member.leases.filter(state=Lease.State.HELD):
        if _renew(member, held):
            return held
    latest = member.leases.select_related("visit", "pair").order_by("-served_at").first()
    if latest and (lease := _serve(member, latest.visit, beside=latest.pair.review_pair_id)):
        return lease
    for visit in visits.proposals(member):
        if lease := _serve(member, visit, beside=None):
            return lease
    return None


def leases_of(member: Member) -> QuerySet[Lease]:
    """Every lease of the member's, but for papers that they have since been barred from."""
    access.require(member, Role.ANNOTATOR)
    return member.leases.exclude(pair__paper__in=member.bars.values("paper"))


def find_lease(member: Member, token: UUID) -> Lease:
    lease = leases_of(member).filter(token=token).first()
    if lease is None:
        raise NotFoundError("That pair was not served to you, or is no longer open to you.")
    return lease


def lock_lease(member: Member, token: UUID) -> Lease:
    """Find a lease, holding the rows of its member and its pair."""
    member = access.lock(member)
    lease = find_lease(member, token)
    lease.member = member
    lease.pair = Pair.objects.select_for_update(no_key=True).get(pk=lease.pair_id)
    return lease


def hold_again(lease: Lease) -> None:
    """Make a locked lease the member's one held lease."""
    release(lease.member)
    lease.state, lease.served_at = Lease.State.HELD, timezone.now()
    lease.expires_at = expiry(lease.member)
    lease.save()


def release(member: Member) -> None:
    """Give up the member's place on the pair that they hold."""
    member.leases.filter(state=Lease.State.HELD).update(state=Lease.State.RELEASED)


def reach_step(member: Member, token: UUID, step: int) -> None:
    """Note how far the annotator has read, so that no step is asked twice."""
    step = min(step, DECISION)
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


def expiry(member: Member) -> datetime:
    return timezone.now() + timedelta(minutes=member.study.lease_minutes)


def _renew(member: Member, lease: Lease) -> bool:
    pair = access.pairs_for(member).select_for_update(no_key=True).filter(pk=lease.pair_id).first()
    keeps = pair is not None and (
        lease.expires_at > timezone.now()
        or lease.strategy == visits.CHECK
        or eligibility.has_room(pair, member)
    )
    if keeps:
        lease.expires_at = expiry(member)
        lease.save(update_fields=["expires_at"])
    else:
        release(member)
    return keeps


def _serve(member: Member, visit: Visit, *, beside: int | None) -> Lease | None:
    """Lease the visit's best pair, keeping to the review pair `beside` while that lasts."""
    wanted = eligibility.with_room()
    same_reviews = Case(When(review_pair=beside or 0, then=0), default=1)
    order: list[Case | str] = [same_reviews, "id"]
    if visit.kind == Visit.Kind.CHECK:
        wanted |= Q(gold=True)
    else:
        order = [Case(When(votes__gt=0, then=0), default=1), same_reviews, "-priority", "id"]
        if not visit.whole:
            wanted &= Q(useful=True) | Q(votes__gt=0)
    pairs = Pair.objects.filter(wanted, eligibility.new_to(member), paper=visit.paper_id)
    pairs = pairs.select_for_update(no_key=True, skip_locked=True).order_by(*order)
    # A lease committed while that query ran was invisible to it, so count again under the lock.
    while pair := pairs.first():
        if pair.gold or eligibility.has_room(pair, member):
            return _lease(member, visit, pair)
        pairs = pairs.exclude(pk=pair.pk)
    return None


def _lease(member: Member, visit: Visit, pair: Pair) -> Lease:
    if visit.pk is None:
        visit.save()
    earlier = list(
        member.leases.filter(pair__in=Pair.objects.filter(paper=pair.paper_id)).values_list(
            "pair", "pk", "pair__review_pair", "step"
        )
    )
    strategy, model = _chooser(member, pair)
    lease = Lease(
        # A pair that was released comes back under its old row and token, which a tab may hold.
        pk=next((pk for pair_id, pk, _, _ in earlier if pair_id == pair.pk), None),
        pair=pair,
        member=member,
        visit=visit,
        step=_first_step(pair, [(review_pair, step) for _, _, review_pair, step in earlier]),
        served_at=timezone.now(),
        expires_at=expiry(member),
        strategy=strategy,
        chosen_by_id=model,
    )
    if lease.pk is None:
        lease.save()
    else:
        lease.save(update_fields=_SERVING)
        lease.refresh_from_db(fields=["token"])
    return lease


_SERVING = ("visit", "state", "step", "served_at", "expires_at", "strategy", "chosen_by")


def _chooser(member: Member, pair: Pair) -> tuple[str, int | None]:
    """The strategy and the model that put this pair first."""
    if pair.gold:
        return visits.CHECK, None
    if pair.held_out:
        return visits.RANDOM_SLICE, None
    models = member.study.trained_models.filter(kind=TrainedModel.Kind.FAST, in_use=True)
    ranked = pair.probability is not None and models.values_list("strategy", "pk").first()
    return ranked or ("random", None)


def _first_step(pair: Pair, earlier: list[tuple[int | None, int]]) -> int:
    """Ask for the paper and the reviews once each, and only where there is something to read."""
    if all(step == PAPER for _, step in earlier) and (pair.paper.title or pair.paper.abstract):
        return PAPER
    if pair.review_pair_id and (pair.review_pair_id, DECISION) not in earlier:
        return REVIEWS
    return DECISION
