"""Turning the experts' independent labels into gold."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.domain import access, audit, settling
from annotation.domain.answers import OUTCOMES, REASON_LENGTH, Answer
from annotation.domain.batches import in_batches, short_write
from annotation.domain.errors import RuleError
from annotation.domain.gold import drawing
from annotation.domain.learning import schedule
from annotation.models import Decision, Label, Member, Pair, Provenance, Role, Study, Value
from annotation.models.training import DrawnPair
from modeling.agreement import Estimate, Votes


def experts(study: Study) -> QuerySet[Member]:
    """Those who can label a draw now."""
    return study.members.filter(is_expert=True, active=True, paused=False).exclude(user=None)


def agreed(member: Member) -> QuerySet[Pair]:
    """Drawn pairs whose labels are all in, and all C or all N."""
    return _ready(member).filter(_unanimous())


def disputed(member: Member) -> QuerySet[Pair]:
    """Drawn pairs whose labels are all in, and differ or hold a CON."""
    return _ready(member).exclude(_unanimous())


def next_disputed(member: Member, *, after: int = 0) -> Pair | None:
    """The next pair to reconcile, going round from the pair with the id `after`."""
    pairs = disputed(member).order_by("pk")
    return pairs.filter(pk__gt=after).first() or pairs.first()


def open_disputed(member: Member, pair_id: int) -> tuple[Pair, list[Label]]:
    """A pair to reconcile, with the experts' labels."""
    drawing.require_fit_to_work(member)
    pair = access.find_pair(member, pair_id)
    _require_ready(member, pair)
    access.reveal(member, [pair])
    labels = drawing.gold_labels().filter(pair=pair).select_related("member")
    return pair, list(labels.order_by("member__name"))


@transaction.atomic
def reconcile(member: Member, pair_id: int, answer: Answer) -> Decision:
    """Record what the experts settled on, and why. Repeating it changes nothing."""
    answer = answer.checked(OUTCOMES)
    member = access.lock(member)
    access.require(member, Role.EXPERT)
    pair = access.find_pair(member, pair_id, for_update=True)
    decision = pair.decisions.filter(current=True, member=member).first()
    if decision and answer == Answer(decision.value, decision.severity, decision.reason):
        return decision
    _require_ready(member, pair)
    if not answer.reason:
        raise RuleError("Write an explanation: annotators learn from it in training.")
    decision = _close(member, pair, answer)
    audit.record(member, "reconciled a gold pair", decision.get_value_display(), pair=pair)
    schedule.after_label(member.study)
    return decision


def accept_agreed(member: Member) -> int:
    """Make gold of every agreed pair, explained by the experts' own bases. Return how many."""
    access.require(member, Role.EXPERT)
    count = 0
    for batch in in_batches(list(agreed(member).values_list("pk", flat=True)), 25):
        with short_write():
            access.lock(member)
            locked = Pair.objects.filter(pk__in=batch).select_for_update(no_key=True)
            pairs = {pair.pk: pair for pair in locked.order_by("pk")}
            # Asked again under the lock, since a label may have been undone.
            for pk in agreed(member).filter(pk__in=batch).values_list("pk", flat=True):
                decision = _close(member, pairs[pk], _shared_answer(pairs[pk]))
                audit.record(member, "accepted a gold pair", str(decision), pair=pairs[pk])
                count += 1
    schedule.after_label(member.study)
    return count


def expert_agreement(study: Study) -> Estimate:
    """Cohen's kappa between the experts, before they reconciled."""
    labels = drawing.gold_labels().filter(study=study, counted=False, blind=True)
    rows = labels.order_by("pair", "member").values_list("pair", "member", "value", "pair__paper")
    return Votes([(pair, str(who), value, paper) for pair, who, value, paper in rows]).mean_kappa()


def _ready(member: Member) -> QuerySet[Pair]:
    """A pair waits for a second label only while there is an expert who could give it."""
    access.require(member, Role.EXPERT, Role.ADMIN)
    someone_could = Q(pk__in=[])
    for expert in experts(member.study):
        someone_could |= drawing.open_to(expert)
    complete = Q(given__gte=drawing.EXPERTS_PER_PAIR) | ~someone_could
    return drawing.drawn(member.study).filter(complete, access.not_barred(member))


def _require_ready(member: Member, pair: Pair) -> None:
    if not _ready(member).filter(pk=pair.pk).exists():
        raise RuleError(
            "This pair is not waiting to be reconciled: "
            "it has been decided, or an expert has yet to label it."
        )


def _unanimous() -> Q:
    labels = drawing.gold_labels().filter(pair=OuterRef("pk"))
    only_c, only_n = (~Exists(labels.exclude(value=value)) for value in (Value.C, Value.N))
    return Q(Exists(labels)) & (Q(only_c) | Q(only_n))


def _shared_answer(pair: Pair) -> Answer:
    labels = list(drawing.gold_labels().filter(pair=pair).order_by("id"))
    severities = {label.severity for label in labels if label.severity}
    bases = dict.fromkeys(label.basis for label in labels if label.basis)
    severity = severities.pop() if len(severities) == 1 else ""
    return Answer(labels[0].value, severity, "\n".join(bases)[:REASON_LENGTH])


def _close(member: Member, pair: Pair, answer: Answer) -> Decision:
    excluded = answer.value == Decision.Outcome.EXCLUDED
    decision = Decision(
        pair=pair,
        member=member,
        value=answer.value,
        severity=answer.severity,
        reason=answer.reason,
        provenance=Provenance.EXPERT if excluded else Provenance.GOLD,
    )
    settling.replace_decision(decision)
    DrawnPair.objects.filter(pair=pair).delete()
    access.reveal(member, [pair])
    return decision
