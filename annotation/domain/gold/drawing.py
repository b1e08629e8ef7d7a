"""Drawing pairs at random, and the experts' independent labels for them."""

import random

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.domain import access, audit, guidelines, hours
from annotation.domain.answers import Answer
from annotation.domain.errors import NoWorkError, RuleError
from annotation.domain.gold.steps import first_step
from annotation.models import Decision, Label, Lease, Member, Pair, Role, Study
from annotation.models.training import DrawnPair
from corpus.splits import TRAIN

EXPERTS_PER_PAIR = 2
LARGEST_DRAW = 5000


@transaction.atomic
def draw(member: Member, size: int) -> int:
    """Draw whole papers until they hold `size` pairs or none is left. Return how many pairs.

    Whole papers, since hidden checks are served paper by paper. Only from the train split, so that
    the random slice stays random, and only papers that nobody has begun, so that all can be checks.
    """
    access.require(member, Role.ADMIN, Role.EXPERT)
    if not 1 <= size <= LARGEST_DRAW:
        raise RuleError(f"A draw takes from 1 to {LARGEST_DRAW:,} pairs.")
    study = access.lock_study(member.study)
    papers = study.papers.filter(split=TRAIN)
    for table in (Label, Lease, Decision, DrawnPair):
        papers = papers.filter(~Exists(table.objects.filter(pair__paper=OuterRef("pk"))))
    pairs = study.pairs.filter(withdrawn=False)
    sizes = list(pairs.filter(paper__in=papers).values_list("paper").annotate(Count("pk")))
    if not sizes:
        raise RuleError(
            "No paper is left to draw: every one in the train split has been begun. "
            "Import more papers, or promote settled pairs to gold."
        )
    random.shuffle(sizes)
    chosen, total = [], 0
    while sizes and total < size:
        paper, count = sizes.pop()
        chosen.append(paper)
        total += count
    drawn = pairs.filter(paper__in=chosen).order_by("paper", "review_pair", "id")
    DrawnPair.objects.bulk_create(
        DrawnPair(pair_id=pk) for pk in drawn.values_list("pk", flat=True)
    )
    audit.record(member, "drew pairs for gold", f"pairs: {total}, papers: {len(chosen)}")
    return total


@transaction.atomic
def cancel(member: Member) -> int:
    """Give the drawn pairs that no expert has labelled back to the queue. Return how many."""
    access.require(member, Role.ADMIN, Role.EXPERT)
    count, _ = DrawnPair.objects.filter(pair__in=untouched(member.study)).delete()
    if count:
        audit.record(member, "cancelled a gold draw", f"pairs: {count}")
    return count


def gold_labels() -> QuerySet[Label]:
    return Label.objects.filter(source=Label.Source.GOLD, current=True)


def drawn(study: Study) -> QuerySet[Pair]:
    """The drawn pairs that nothing has decided yet. Each has `given`, its number of gold labels."""
    decided = Decision.objects.filter(pair=OuterRef("pk"), current=True)
    given = gold_labels().filter(pair=OuterRef("pk")).values("pair").annotate(count=Count("*"))
    # From the draw's side, so that the study's other pairs are never read.
    pairs = Pair.objects.filter(pk__in=DrawnPair.objects.filter(pair__study=study).values("pair"))
    pairs = pairs.filter(~Exists(decided), withdrawn=False)
    return pairs.alias(given=Coalesce(Subquery(given.values("count")), 0)).order_by("drawn")


def untouched(study: Study) -> QuerySet[Pair]:
    return drawn(study).filter(Q(given=0))


def open_to(expert: Member) -> Q:
    """Pairs that an expert may still label: a person has one label a pair, in whichever role."""
    theirs = {"member": expert, "pair": OuterRef("pk")}
    return Q(
        ~Exists(Label.objects.filter(Q(current=True) | Q(blind=True), **theirs)),
        ~Exists(Lease.objects.filter(**theirs)),
        access.not_barred(expert),
    )


def to_label(member: Member) -> QuerySet[Pair]:
    access.require(member, Role.EXPERT)
    return drawn(member.study).filter(open_to(member), Q(given__lt=EXPERTS_PER_PAIR))


def next_pair(member: Member) -> tuple[Pair, int] | None:
    """The expert's next drawn pair, and the step of the flowchart to start it at."""
    require_fit_to_work(member)
    pair = to_label(member).select_related("paper").first()
    if pair is None:
        return None
    answered = Pair.objects.filter(labels__member=member, labels__source=Label.Source.GOLD)
    return pair, first_step(pair, answered)


def require_fit_to_work(member: Member) -> None:
    access.require(member, Role.EXPERT)
    if member.paused:
        raise NoWorkError("An admin has paused your work.")
    hours.require_time_left(member)


@transaction.atomic
def submit(member: Member, pair_id: int, answer: Answer) -> Label:
    """Label a drawn pair. Repeating an answer changes nothing, so a request is safe to retry."""
    answer = answer.checked()
    member = access.lock(member)
    access.require(member, Role.EXPERT)
    pair = access.find_pair(member, pair_id, for_update=True)
    if own := gold_labels().filter(pair=pair, member=member).first():
        if answer != Answer(own.value, own.severity, own.basis):
            raise RuleError(f"You have already labelled this pair {own}. Undo that to change it.")
        return own
    if member.paused:
        raise NoWorkError("An admin has paused your work.")
    if not drawn(member.study).filter(open_to(member), pk=pair.pk).exists():
        raise RuleError("This pair no longer waits for a gold label from you.")
    return Label.objects.create(
        study=member.study,
        pair=pair,
        member=member,
        value=answer.value,
        severity=answer.severity,
        basis=answer.reason,
        source=Label.Source.GOLD,
        counted=False,
        blind=not pair.reveals.filter(member=member).exists(),
        guidelines=guidelines.current(member.study),
    )


@transaction.atomic
def undo(member: Member, pair_id: int) -> None:
    """Take back a gold label, unless its maker has since seen what the others said."""
    member = access.lock(member)
    require_fit_to_work(member)
    pair = access.find_pair(member, pair_id, for_update=True)
    own = gold_labels().filter(pair=pair, member=member).first()
    if own is None:
        return
    if not _undoable(member).filter(pk=own.pk).exists():
        raise RuleError("This pair has gone on to be reconciled, so your label stays as it is.")
    own.current = own.blind = False
    own.save(update_fields=["current", "blind"])
    audit.record(member, "undid a gold label", own.value.upper(), pair=pair)


def latest_undoable(member: Member) -> int | None:
    """The id of the pair that an undo would take back."""
    return _undoable(member).order_by("-id").values_list("pair", flat=True).first()


def _undoable(member: Member) -> QuerySet[Label]:
    since = member.reveals.filter(pair=OuterRef("pair"), created_at__gte=OuterRef("created_at"))
    pairs = drawn(member.study).filter(access.not_barred(member))
    return gold_labels().filter(~Exists(since), member=member, pair__in=pairs)
