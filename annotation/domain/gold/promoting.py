"""Making gold of a settled pair, explaining gold, and taking it away again."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from annotation.domain import access, audit, settling
from annotation.domain.answers import checked_text
from annotation.domain.errors import RuleError
from annotation.models import Decision, Label, Member, Pair, Provenance, Role
from annotation.models.suggestions import TagExclusion
from annotation.models.training import DrawnPair


def explanation_of(pair_field: str = "pk") -> Subquery:
    """An annotation: the reason given with the decision that stands on a pair."""
    standing = Decision.objects.filter(pair=OuterRef(pair_field), current=True)
    return Subquery(standing.values("reason"))


def unexplained() -> Q:
    return Q(Exists(Decision.objects.filter(pair=OuterRef("pk"), current=True, reason="")))


def gold_pairs(member: Member) -> QuerySet[Pair]:
    """The study's gold, each pair with its `explanation`. Reveal those that are shown."""
    access.require(member, Role.EXPERT, Role.ADMIN)
    pairs = access.pairs_for(member).filter(gold=True)
    return pairs.annotate(explanation=explanation_of()).order_by("paper", "id")


def open_pair(member: Member, pair_id: int) -> tuple[Pair, Decision | None]:
    """A pair that is gold or could be, with the decision that stands on it."""
    access.require(member, Role.EXPERT, Role.ADMIN)
    pair = access.find_pair(member, pair_id)
    _require_settled(pair)
    access.reveal(member, [pair])
    return pair, pair.decisions.filter(current=True).first()


@transaction.atomic
def promote(member: Member, pair_id: int, *, explanation: str, label: str = "") -> Decision:
    """Make a settled pair's label gold, or give a gold pair a new explanation.

    `label` is the label that the explanation was written for, in case it has changed since.
    """
    explanation = checked_text(explanation)
    member = access.lock(member)
    access.require(member, Role.EXPERT, Role.ADMIN)
    pair = access.find_pair(member, pair_id, for_update=True)
    _require_settled(pair)
    if label not in ("", pair.label):
        raise RuleError(f"This pair's label has changed to {pair.label.upper()}. Read it again.")
    if not explanation:
        raise RuleError("Write an explanation: annotators learn from it in training.")
    standing = pair.decisions.filter(current=True).first()
    if standing and pair.gold and standing.reason == explanation:
        return standing
    own = pair.labels.filter(member=member, source__in=[Label.Source.QUEUE, Label.Source.IMPORTED])
    if standing is None and not member.study.experts_decide_own and own.exists():
        raise RuleError("You labelled this pair, so someone else must promote it.")
    action = "explained a gold pair" if pair.gold else "promoted a pair to gold"
    decision = Decision(
        pair=pair,
        member=member,
        value=pair.label,
        severity=pair.severity,
        reason=explanation,
        provenance=Provenance.GOLD,
    )
    settling.replace_decision(decision)
    access.reveal(member, [pair])
    audit.record(member, action, pair.label.upper(), pair=pair)
    return decision


@transaction.atomic
def demote(member: Member, pair_id: int) -> Pair:
    """Take gold away. The pair goes back to its earlier decision, or else to its votes."""
    access.require(member, Role.EXPERT, Role.ADMIN)
    pair = access.find_pair(member, pair_id, for_update=True)
    if not pair.gold:
        return pair
    audit.record(member, "took gold away", f"was {pair.label.upper()}", pair=pair)
    DrawnPair.objects.filter(pair=pair).delete()
    # An exclusion for a wrong tag that lies behind gold has been lifted or overruled.
    rulings = pair.decisions.exclude(pk__in=TagExclusion.objects.values("decision"))
    if earlier := rulings.exclude(provenance=Provenance.GOLD).order_by("id").last():
        # As a new row, so that the decision that stands is always the latest.
        earlier.pk, earlier.pair, earlier.current = None, pair, True
        settling.replace_decision(earlier)
    else:
        pair.decisions.filter(current=True).update(current=False)
        settling.settle(pair)
    return pair


def _require_settled(pair: Pair) -> None:
    if pair.state != Pair.State.SETTLED:
        raise RuleError("Only a pair with a final label can be gold, and this one has none.")
