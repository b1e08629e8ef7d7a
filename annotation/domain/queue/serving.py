"""Leasing the best pair of a paper that an annotator is visiting."""

from datetime import datetime, timedelta

from django.db.models import Case, Q, QuerySet, When
from django.utils import timezone

from annotation.domain.queue import eligibility, visits
from annotation.models import Lease, Member, Pair, TrainedModel, Visit, writing
from annotation.models.prepared import Prepared, Slot

PAPER, REVIEWS, DECISION = 1, 2, 3


def serve(member: Member, visit: Visit, *, beside: int | None) -> Lease | None:
    """Lease the visit's best pair, keeping to the review pair `beside` while that lasts."""
    shape = {"check": visit.kind == Visit.Kind.CHECK, "whole": visit.whole}
    full: list[int] = []
    # A lease committed while that query ran was invisible to it, so count again under the lock.
    while pair := _best.first(member, visit.paper_id, beside or 0, timezone.now(), full, **shape):
        if pair.gold or eligibility.has_room(pair, member):
            return _lease(member, visit, pair)
        full.append(pair.pk)
    return None


def expiry(member: Member) -> datetime:
    return timezone.now() + timedelta(minutes=member.study.lease_minutes)


@Prepared
def _best(
    member: Slot, paper: Slot, beside: Slot, now: Slot, full: Slot, *, check: bool, whole: bool
) -> QuerySet[Pair]:
    wanted = eligibility.with_room(now)
    same_reviews = Case(When(review_pair=beside, then=0), default=1)
    order: list[Case | str] = [same_reviews, "id"]
    if check:
        wanted |= Q(gold=True)
    else:
        order = [Case(When(votes__gt=0, then=0), default=1), same_reviews, "-priority", "id"]
        if not whole:
            wanted &= Q(useful=True) | Q(votes__gt=0)
    pairs = Pair.objects.filter(wanted, eligibility.new_to(member), ~Q(pk__in=full), paper=paper)
    locked = pairs.select_for_update(no_key=True, skip_locked=True, of=["self"])
    return locked.select_related("paper").order_by(*order)[:1]


def _lease(member: Member, visit: Visit, pair: Pair) -> Lease:
    if visit.pk is None:
        writing.insert(visit)
    earlier = _earlier(member, pair.paper_id)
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
        writing.insert(lease)
    else:
        lease.save(update_fields=_SERVING)
        lease.refresh_from_db(fields=["token"])
    return lease


_SERVING = ("visit", "state", "step", "served_at", "expires_at", "strategy", "chosen_by")


@Prepared
def _earlier(member: Slot, paper: Slot) -> QuerySet[Lease, tuple[int, int, int | None, int]]:
    leases = Lease.objects.filter(member=member, pair__in=Pair.objects.filter(paper=paper))
    return leases.values_list("pair", "pk", "pair__review_pair", "step")


def _chooser(member: Member, pair: Pair) -> tuple[str, int | None]:
    """The strategy and the model that put this pair first."""
    if pair.gold:
        return visits.CHECK, None
    if pair.held_out:
        return visits.RANDOM_SLICE, None
    ranked = pair.probability is not None and _learner_in_use.first(member.study)
    return ranked or ("random", None)


@Prepared
def _learner_in_use(study: Slot) -> QuerySet[TrainedModel, tuple[str, int]]:
    models = TrainedModel.objects.filter(study=study, kind=TrainedModel.Kind.FAST, in_use=True)
    return models.values_list("strategy", "pk")


def _first_step(pair: Pair, earlier: list[tuple[int | None, int]]) -> int:
    """Ask for the paper and the reviews once each, and only where there is something to read."""
    if all(step == PAPER for _, step in earlier) and (pair.paper.title or pair.paper.abstract):
        return PAPER
    if pair.review_pair_id and (pair.review_pair_id, DECISION) not in earlier:
        return REVIEWS
    return DECISION
