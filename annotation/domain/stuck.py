"""Pairs that no eligible person can finish, and why.

This asks of all members at once what `queue.eligibility` and `adjudication` ask of one.
"""

from dataclasses import dataclass

from django.db.models import (
    BooleanField,
    Case,
    Count,
    Exists,
    F,
    Func,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    When,
)
from django.db.models import Value as Constant
from django.db.models.lookups import Exact

from annotation.models import Bar, Label, Lease, Member, Pair, Reveal, Study
from annotation.models.training import DrawnPair

CAUSES = {
    "few": "Too few annotators can work",
    "barred": "The annotators who are left are barred from the paper",
    "skipped": "The annotators who are left skipped the pair",
    "revealed": "The annotators who are left have seen the pair's labels",
    "no-expert": "The study has no active expert",
    "experts-involved": "Every expert labelled the pair or is barred from its paper",
    "drawn": "Drawn for gold, but every expert is paused, gone or barred from the paper",
}
FOR_EXPERTS = ("no-expert", "experts-involved", "drawn")


@dataclass(frozen=True)
class Staff:
    """Active annotators with an account, by whether they can be served."""

    ready: int
    paused: int
    untrained: int


def staff(study: Study) -> Staff:
    everyone, ready = _people(study).filter(is_annotator=True), _annotators(study).count()
    paused = everyone.filter(paused=True).count()
    return Staff(ready=ready, paused=paused, untrained=everyone.count() - ready - paused)


def count_by_cause(study: Study) -> dict[str, int]:
    """Each stuck pair is counted once, under the first of the `CAUSES` that it has."""
    pairs, why = _unlabellable(study)
    rows = pairs.values_list(why).annotate(count=Count("pk"))
    found = dict(rows) | {_expert_cause(study): _undecidable(study).count()}
    found["drawn"] = _drawn_in_vain(study).count()
    return {cause: found[cause] for cause in CAUSES if found.get(cause)}


def with_cause(study: Study, cause: str) -> QuerySet[Pair]:
    if cause == "drawn":
        return _drawn_in_vain(study)
    if cause in FOR_EXPERTS:
        return _undecidable(study) if cause == _expert_cause(study) else Pair.objects.none()
    pairs, why = _unlabellable(study)
    return pairs.filter(Exact(why, cause))


def _unlabellable(study: Study) -> tuple[QuerySet[Pair], Case]:
    """The open pairs that cannot be filled, and an expression for each one's cause."""
    ids = list(_annotators(study).values_list("pk", flat=True))
    labels = Label.objects.filter(current=True)
    skips = Lease.objects.filter(state=Lease.State.SKIPPED)
    unlabelled = Member.objects.filter(~_has(labels), pk__in=ids)
    free = unlabelled.filter(~_barred(), ~_has(skips), ~_has(Reveal.objects.all()))
    # Everyone is free for a pair that nobody has touched, which spares most pairs the count.
    touched = Q(paper__in=Bar.objects.filter(member__in=ids).values("paper"))
    for rows in (labels, skips, Reveal.objects.all()):
        touched |= Q(pk__in=rows.filter(member__in=ids).values("pair"))
    short = Q(needed__gt=len(ids))
    cause = Case(
        When(short | Q(needed__gt=_count(unlabelled)), then=Constant("few")),
        When(Exists(unlabelled.filter(_barred())), then=Constant("barred")),
        When(Exists(unlabelled.filter(_has(skips))), then=Constant("skipped")),
        default=Constant("revealed"),
    )
    stuck = Case(
        When(short, then=True),
        When(touched, then=Q(needed__gt=_count(free))),
        default=False,
        output_field=BooleanField(),
    )
    return study.pairs.filter(stuck, ~_drawn(), state=Pair.State.OPEN), cause


def _drawn_in_vain(study: Study) -> QuerySet[Pair]:
    """Annotators are not served a draw. One expert can finish it, if only by reconciling."""
    able = _experts(study).filter(~_barred())
    return study.pairs.filter(_drawn(), ~Exists(able), state=Pair.State.OPEN)


def _drawn() -> Q:
    return Q(pk__in=DrawnPair.objects.values("pair"))


def _undecidable(study: Study) -> QuerySet[Pair]:
    able = _experts(study).filter(~_barred())
    if not study.experts_decide_own:
        own = Label.objects.filter(source__in=[Label.Source.QUEUE, Label.Source.IMPORTED])
        able = able.filter(~_has(own))
    return study.pairs.filter(~Exists(able), state=Pair.State.CONFLICT)


def _expert_cause(study: Study) -> str:
    return "experts-involved" if _experts(study).exists() else "no-expert"


def _people(study: Study) -> QuerySet[Member]:
    return Member.objects.filter(study=study, active=True, user__is_active=True)


def _experts(study: Study) -> QuerySet[Member]:
    return _people(study).filter(is_expert=True, paused=False)


def _annotators(study: Study) -> QuerySet[Member]:
    ready = _people(study).filter(is_annotator=True, paused=False)
    if study.training_required:
        return ready.exclude(qualification=Member.Qualification.PENDING)
    return ready


# These filter members within a query of pairs.
def _has(rows: QuerySet[Label] | QuerySet[Lease] | QuerySet[Reveal]) -> Exists:
    return Exists(rows.filter(member=OuterRef("pk"), pair=OuterRef(OuterRef("pk"))))


def _barred() -> Exists:
    return Exists(Bar.objects.filter(member=OuterRef("pk"), paper=OuterRef(OuterRef("paper"))))


def _count(members: QuerySet[Member]) -> Subquery:
    return Subquery(members.values(count=Func(F("pk"), function="COUNT")))
