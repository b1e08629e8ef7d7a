"""Giving, revising and undoing labels."""

from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils import timezone

from annotation.domain import access, audit, guidelines, hours, settling
from annotation.domain.answers import Answer
from annotation.domain.errors import NotFoundError, RuleError
from annotation.domain.learning import schedule
from annotation.domain.queue import eligibility, leases, serving, visits
from annotation.models import Decision, Label, Lease, Member, Role, writing
from annotation.models.prepared import Prepared, Slot


@transaction.atomic
def submit(member: Member, token: UUID, answer: Answer) -> Label:
    """Label a pair that was served to the member, or revise that label.

    Repeating an answer changes nothing, so a request is safe to retry. An answer in hand is taken
    even after its lease or the member's day has run out, since the work was done. A skipped pair
    is not in hand: going back to it is new work.
    """
    answer = answer.checked()
    lease = leases.lock_lease(member, token)
    revisions = _revisions(member, lease.pair)
    previous = next((label for label in revisions if label.current), None)
    if previous and answer == Answer(previous.value, previous.severity, previous.basis):
        return previous
    if lease.state == Lease.State.SKIPPED:
        eligibility.require_fit_to_work(lease.member)

    check = lease.strategy == visits.CHECK
    blind = not access.is_revealed(member, lease.pair)
    if previous:
        _supersede(lease, previous, blind=blind)
        change = f"{previous.value.upper()} to {answer.value.upper()}"
        audit.record(member, "revised a label", change, pair=lease.pair)
    label = Label(
        study=member.study,
        pair=lease.pair,
        member=member,
        value=answer.value,
        severity=answer.severity,
        basis=answer.reason,
        source=Label.Source.CHECK if check else Label.Source.QUEUE,
        blind=blind,
        counted=previous.counted if previous else not check and _counts(lease, revisions, blind),
        guidelines=guidelines.known_to(lease.member, _shown_at(lease)),
        seconds=None if revisions else (timezone.now() - lease.served_at).total_seconds(),
        strategy=lease.strategy,
        chosen_by_id=lease.chosen_by_id,
    )
    writing.insert(label)
    lease.state, lease.step = Lease.State.ANSWERED, serving.DECISION
    writing.update(lease, "state", "step")
    settling.settle(lease.pair)
    schedule.after_label(member.study)
    hours.note_activity(member)
    return label


@transaction.atomic
def undo(member: Member, token: UUID) -> None:
    """Take back a label or a skip, and hand its pair to the member again."""
    lease = leases.lock_lease(member, token)
    eligibility.require_fit_to_work(lease.member)
    if lease.state == Lease.State.HELD:
        return
    if label := lease.pair.labels.filter(member=member, current=True).first():
        _supersede(lease, label, blind=not access.is_revealed(member, lease.pair))
        audit.record(member, "undid a label", label.value.upper(), pair=lease.pair)
    elif lease.strategy != visits.CHECK and not eligibility.has_room(lease.pair, member):
        raise RuleError("Others have taken that pair since you skipped it.")
    leases.hold_again(lease)
    settling.settle(lease.pair)


def history(member: Member) -> QuerySet[Lease]:
    """The member's labels and skips, latest first.

    Each lease has `locked`, and its pair has `own_labels`: the member's revisions, latest first.
    """
    access.require(member, Role.ANNOTATOR)
    own = Label.objects.filter(member=member).order_by("-id")
    locked = own.filter(_is_locked(), pair=OuterRef("pair"), current=True)
    return (
        _finished(member)
        .annotate(locked=Exists(locked))
        .select_related("pair__first", "pair__second", "pair__paper")
        .prefetch_related(Prefetch("pair__labels", own, to_attr="own_labels"))
    )


def from_history(member: Member, token: UUID) -> Lease:
    lease = history(member).filter(token=token).first()
    if lease is None:
        raise NotFoundError("That pair is not in your history.")
    return lease


def latest_token(member: Member) -> UUID | None:
    """The label or skip that an undo would take back."""
    access.require(member, Role.ANNOTATOR)
    return next((token for (token,) in _latest_finished(member)), None)


@Prepared
def _latest_finished(member: Slot) -> QuerySet[Lease, tuple[UUID]]:
    return _finished(member).values_list("token")[:1]


@Prepared
def _revisions(member: Slot, pair: Slot) -> QuerySet[Label]:
    return Label.objects.filter(member=member, pair=pair).order_by("id")


def _finished(member: Member) -> QuerySet[Lease]:
    done = (Lease.State.ANSWERED, Lease.State.SKIPPED)
    return leases.unbarred(member).filter(state__in=done).order_by("-served_at")


def _shown_at(lease: Lease) -> datetime:
    """When the pair was put before the member. One from their history has just been opened."""
    in_hand = lease.state in (Lease.State.HELD, Lease.State.RELEASED)
    return lease.served_at if in_hand else timezone.now()


def _counts(lease: Lease, undone: list[Label], blind: bool) -> bool:
    """Whether a first answer is a vote. Undoing one first gains and loses nothing by it."""
    if not (blind or any(x.blind and x.counted and not x.voided for x in undone)):
        return False
    had_place = not undone or undone[-1].counted
    if had_place and lease.state == Lease.State.HELD and lease.expires_at > timezone.now():
        # Not `needed`, which a decision ends: kappa must not depend on how quick the expert was.
        return lease.pair.votes < lease.pair.quota
    return eligibility.has_room(lease.pair, lease.member)


def _is_locked() -> Q:
    """A hidden check is gold from the start, so locking it for that would give it away."""
    decided = Exists(Decision.objects.filter(pair=OuterRef("pair"), current=True))
    return Q(decided) & ~Q(source=Label.Source.CHECK, pair__gold=True)


def _supersede(lease: Lease, label: Label, *, blind: bool) -> None:
    """Move a label into the history. It stays the one for kappa if the change is not blind."""
    if Label.objects.filter(_is_locked(), pk=label.pk).exists():
        raise RuleError("An expert has decided this pair, so your label can no longer change.")
    if label.voided:
        raise RuleError("An admin has voided this label, so it can no longer change.")
    if lease.member.paused:
        raise RuleError("An admin has paused your work, so your labels cannot change for now.")
    label.current, label.blind = False, label.blind and not blind
    label.save(update_fields=["current", "blind"])
