"""Experts deciding the pairs that annotators could not."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.domain import access, audit, hours, settling
from annotation.domain.answers import OUTCOMES, Answer, checked_text
from annotation.domain.errors import RuleError
from annotation.domain.gold.drawing import require_fit_to_work
from annotation.domain.learning import schedule
from annotation.domain.queue.serving import expiry
from annotation.models import Claim, Decision, Label, Member, Pair, Provenance, Reveal, Role, Value
from annotation.models.suggestions import TagExclusion

CAUSES = {
    "disagreement": "C against N",
    "con": "Someone answered CON",
    "reopened": "Reopened, or imported as CON",
}


@dataclass(frozen=True)
class Filters:
    aspect: str = ""
    annotator: int | None = None
    cause: str = ""


def waiting(member: Member, filters: Filters | None = None) -> QuerySet[Pair]:
    """The pairs that this expert may decide, paper by paper."""
    access.require(member, Role.EXPERT)
    filters = filters or Filters()
    pairs = access.pairs_for(member).filter(state=Pair.State.CONFLICT)
    if not member.study.experts_decide_own:
        pairs = pairs.filter(~Exists(_own_labels(member).filter(pair=OuterRef("pk"))))
    if filters.aspect:
        pairs = pairs.filter(aspect=filters.aspect)
    votes = Label.objects.votes().filter(pair=OuterRef("pk"))
    if filters.annotator:
        pairs = pairs.filter(Exists(votes.filter(member=filters.annotator)))
    if filters.cause:
        causes = {
            "disagreement": Q(*(Exists(votes.filter(value=value)) for value in (Value.C, Value.N))),
            "con": Q(Exists(votes.filter(value=Value.CON))),
            "reopened": Q(Exists(Decision.objects.filter(pair=OuterRef("pk"), current=True))),
        }
        pairs = pairs.filter(causes[filters.cause])
    return pairs.order_by("paper", "id")


@transaction.atomic
def claim_next(
    member: Member, filters: Filters | None = None, *, after: Pair | None = None
) -> Pair | None:
    """Hold the next waiting pair that no other expert holds, going round from `after`."""
    member = access.lock(member)
    free = waiting(member, filters).filter(~Exists(_others(member).filter(pair=OuterRef("pk"))))
    free = free.select_for_update(no_key=True, skip_locked=True)
    rounds = [free]
    if after:
        later = Q(paper__gt=after.paper_id) | Q(paper=after.paper_id, pk__gt=after.pk)
        rounds.insert(0, free.filter(later))
    for pairs in rounds:
        while pair := pairs.first():
            if not _others(member).filter(pair=pair).exists():
                _hold(member, pair)
                return pair
            pairs = pairs.exclude(pk=pair.pk)
    return None


@transaction.atomic
def claim(member: Member, pair_id: int) -> Pair:
    """Hold one waiting pair, or say why not."""
    member = access.lock(member)
    pair = access.find_pair(member, pair_id, for_update=True)
    _require_decidable(member, pair)
    _hold(member, pair)
    return pair


@transaction.atomic
def decide(member: Member, pair_id: int, answer: Answer) -> Decision:
    """Give a waiting pair its final label, or exclude it. Repeating a decision changes nothing."""
    answer = answer.checked(OUTCOMES)
    member = access.lock(member)
    access.require(member, Role.EXPERT)
    pair = access.find_pair(member, pair_id, for_update=True)
    decision = pair.decisions.filter(current=True, member=member).first()
    if decision and answer == Answer(decision.value, decision.severity, decision.reason):
        return decision
    _require_decidable(member, pair)
    # A decision in hand is taken even after the day has run out, since the work was done.
    if not Claim.objects.filter(member=member, pair=pair).exists():
        require_fit_to_work(member)
    decision = _rule(member, pair, answer)
    audit.record(member, "decided a pair", decision.get_value_display(), pair=pair)
    hours.note_activity(member)
    return decision


@transaction.atomic
def reopen(member: Member, pair_id: int, *, reason: str = "") -> None:
    """Send a settled or excluded pair back to the experts. Its earlier decisions are kept."""
    access.require(member, Role.EXPERT, Role.ADMIN)
    pair = access.find_pair(member, pair_id, for_update=True)
    if pair.state == Pair.State.CONFLICT:
        return
    if pair.state not in (Pair.State.SETTLED, Pair.State.EXCLUDED):
        raise RuleError("Only a settled or excluded pair can be reopened.")
    audit.record(member, "reopened a pair", f"was {pair.label.upper() or pair.state}", pair=pair)
    _rule(member, pair, Answer(Decision.Outcome.CON, reason=checked_text(reason)))


@transaction.atomic
def undo(member: Member, pair_id: int) -> None:
    """Reopen the expert's own decision and hold its pair for them, or else change nothing."""
    member = access.lock(member)
    require_fit_to_work(member)
    pair = access.find_pair(member, pair_id, for_update=True)
    if not pair.decisions.filter(
        current=True, member=member, provenance=Provenance.EXPERT
    ).exists():
        raise RuleError("Your decision on that pair has been replaced, so there is none to undo.")
    reopen(member, pair_id)
    claim(member, pair_id)


def latest_decision(member: Member) -> Decision | None:
    """The expert's last decision that still stands, which reopening would undo."""
    standing = member.decisions.filter(current=True, provenance=Provenance.EXPERT)
    standing = standing.exclude(pk__in=TagExclusion.objects.values("decision"))
    # By time, since taking gold away brings an old decision back under a new id.
    return standing.exclude(value=Decision.Outcome.CON).order_by("-created_at", "-id").first()


def _rule(member: Member, pair: Pair, answer: Answer) -> Decision:
    decision = Decision(
        pair=pair,
        member=member,
        value=answer.value,
        severity=answer.severity,
        reason=answer.reason,
        provenance=Provenance.EXPERT,
    )
    settling.replace_decision(decision)
    Claim.objects.filter(pair=pair).delete()
    # Those who labelled the pair may now be told the outcome.
    told = {member.pk, *pair.labels.votes().values_list("member", flat=True)}
    reveals = [Reveal(pair=pair, member_id=member_id) for member_id in told]
    Reveal.objects.bulk_create(reveals, ignore_conflicts=True)
    schedule.after_label(member.study)
    return decision


def _require_decidable(member: Member, pair: Pair) -> None:
    access.require(member, Role.EXPERT)
    if pair.state != Pair.State.CONFLICT:
        raise RuleError("This pair no longer waits for an expert. Reopen it to change its label.")
    if not member.study.experts_decide_own and _own_labels(member).filter(pair=pair).exists():
        raise RuleError("You labelled this pair, so another expert must decide it.")
    if other := _others(member).filter(pair=pair).first():
        raise RuleError(f"{other.member.name} is deciding this pair.")


def _own_labels(member: Member) -> QuerySet[Label]:
    """Every revision, so that undoing a label does not free its maker to decide the pair."""
    return member.labels.filter(source__in=[Label.Source.QUEUE, Label.Source.IMPORTED])


def _others(member: Member) -> QuerySet[Claim]:
    return Claim.objects.filter(expires_at__gt=timezone.now()).exclude(member=member)


def _hold(member: Member, pair: Pair) -> None:
    require_fit_to_work(member)
    Claim.objects.filter(Q(member=member) | Q(pair=pair)).delete()
    Claim.objects.create(member=member, pair=pair, expires_at=expiry(member))
    access.reveal(member, [pair])
    hours.note_activity(member)
