"""Finding pairs, and reading everything that was said of one."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Prefetch, Q, QuerySet, prefetch_related_objects

from annotation.domain import access, adjudication, confusion, settling, stuck
from annotation.domain.errors import RuleError
from annotation.models import AuditEntry, Comment, Decision, Label, Lease, Member, Pair, Role

# As a `split`, the validation and test papers together.
RANDOM_SLICE = "random"


@dataclass(frozen=True, kw_only=True)
class Filters:
    text: str = ""
    paper: str = ""
    aspect: str = ""
    state: str = ""
    label: str = ""
    provenance: str = ""
    annotator: int | None = None
    gold: bool | None = None
    split: str = ""
    cell: confusion.Cell | None = None
    stuck: str = ""

    @property
    def telling(self) -> bool:
        """Whether being found tells something of a pair's labels, so that a list must reveal it."""
        return bool(
            self.label
            or self.provenance
            or self.cell
            or self.gold is not None
            or self.state not in ("", Pair.State.OPEN)
            or self.stuck in stuck.FOR_EXPERTS
        )


@dataclass(frozen=True)
class Dossier:
    """`labels` holds every revision. Each list is oldest first."""

    pair: Pair
    labels: list[Label]
    decisions: list[Decision]
    entries: list[AuditEntry]
    may_decide: bool


def search(member: Member, filters: Filters) -> QuerySet[Pair]:
    """The matching pairs, paper by paper. If `filters.telling`, show them `with_labels`."""
    access.require(member, Role.ADMIN, Role.EXPERT)
    pairs = access.pairs_for(member).exclude(pk__in=_in_hand(member).values("pair"))
    pairs = pairs.filter(_of_paper(member, filters.paper), _with_words(member, filters.text))
    for field in ("aspect", "state", "label", "provenance"):
        if wanted := getattr(filters, field):
            pairs = pairs.filter(**{field: wanted})
    if filters.gold is not None:
        pairs = pairs.filter(gold=filters.gold)
    if filters.split == RANDOM_SLICE:
        pairs = pairs.filter(held_out=True)
    elif filters.split:
        pairs = pairs.filter(paper__split=filters.split)
    if filters.annotator:
        theirs = _current_labels(member).filter(member=filters.annotator)
        pairs = pairs.filter(pk__in=theirs.values("pair"))
    if filters.cell:
        pairs = pairs.filter(confusion.in_cell(member, filters.cell))
    if filters.stuck:
        pairs = pairs.filter(pk__in=stuck.with_cause(member.study, filters.stuck).values("pk"))
    return pairs.order_by("paper", "id")


def with_labels(member: Member, pairs: Sequence[Pair]) -> None:
    """Reveal pairs that `search` found, and give each its current labels as `shown_labels`."""
    access.require(member, Role.ADMIN, Role.EXPERT)
    access.reveal(member, pairs)
    labels = _current_labels(member).select_related("member").order_by("member__name")
    prefetch_related_objects(list(pairs), Prefetch("labels", labels, to_attr="shown_labels"))


def open_pair(member: Member, pair_id: int) -> Dossier:
    """Reveal a pair, and gather its history."""
    access.require(member, Role.ADMIN, Role.EXPERT)
    pair = access.find_pair(member, pair_id)
    if _in_hand(member).filter(pair=pair).exists():
        raise RuleError("You are labelling this pair now. Answer or skip it first.")
    access.reveal(member, [pair])
    labels = _labels(member).filter(pair=pair).select_related("member", "guidelines")
    return Dossier(
        pair=pair,
        labels=list(labels.order_by("created_at", "id")),
        decisions=list(pair.decisions.select_related("member").order_by("id")),
        entries=list(pair.audit_entries.select_related("member").order_by("id")),
        may_decide=member.is_expert and adjudication.waiting(member).filter(pk=pair.pk).exists(),
    )


def _of_paper(member: Member, name: str) -> Q:
    """The paper with this id, or else those that have the name in their id or title."""
    if not name:
        return Q()
    papers = member.study.papers.filter(key=name)
    if not papers.exists():
        papers = member.study.papers.filter(Q(key__icontains=name) | Q(title__icontains=name))
    return Q(paper__in=papers)


def _with_words(member: Member, text: str) -> Q:
    """Each word is in one comment or the other."""
    wanted = Q()
    for word in set(text.split()):
        comments = Comment.objects.filter(paper__study=member.study, text__icontains=word)
        wanted &= Q(first__in=comments) | Q(second__in=comments)
    return wanted


def _in_hand(member: Member) -> QuerySet[Lease]:
    """The pair that the member is labelling. Looking it up would show if it is a hidden check."""
    return settling.live_leases().filter(member=member)


def _labels(viewer: Member) -> QuerySet[Label]:
    """All but the viewer's own hidden checks, and what experts are still labelling blind."""
    labels = Label.objects.exclude(member=viewer, source=Label.Source.CHECK)
    return labels.exclude(source=Label.Source.GOLD, pair__drawn__isnull=False)


def _current_labels(viewer: Member) -> QuerySet[Label]:
    return _labels(viewer).filter(current=True)
