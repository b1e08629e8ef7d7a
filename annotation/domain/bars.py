"""Conflicts of interest. A barred member sees nothing of the paper; their labels on it stay.

A conflict follows a paper's id: it covers the reports on that id, the study's paper of that id,
and the copies that were opted in under another. `ReportBar` rows name ids, which need not have
arrived yet. Each of the study's papers has `Bar` rows, written with the conflict or with the paper,
whichever comes later. Both writes hold the study's row, so neither misses the other.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from annotation.domain import access, audit, members
from annotation.domain.answers import checked_text
from annotation.domain.errors import NotFoundError
from annotation.domain.queue import leases
from annotation.models import Bar, Member, Paper, Role, Study
from annotation.models.reports import ReportBar, ReportedPaper

# In the `extra` of a copy that had to take another id. It outlives the venue that it came from.
UPLOADED_AS = "lockhorn_uploaded_as"


def listed(admin: Member, member_id: int) -> QuerySet[Bar]:
    """A member's bars. `hidden` marks those whose paper the admin is barred from too."""
    bars = members.find(admin, member_id).bars.select_related("paper", "set_by")
    own = Bar.objects.filter(member=admin, paper=OuterRef("paper"))
    return bars.annotate(hidden=Exists(own)).order_by("-id")


def search(admin: Member, member_id: int, words: str) -> QuerySet[Paper]:
    """The papers still open to the member that have every word in their title, id or venue."""
    papers = access.papers_for(admin).exclude(bars__member=members.find(admin, member_id))
    for word in checked_text(words).split()[:20]:
        papers = papers.filter(
            Q(title__icontains=word) | Q(key__icontains=word) | Q(venue__icontains=word)
        )
    return papers.order_by("title", "key")


def find_paper(member: Member, paper_id: int) -> Paper:
    paper = access.papers_for(member).filter(pk=paper_id).first()
    if paper is None:
        raise NotFoundError("There is no such paper in this study.")
    return paper


def bar(admin: Member, member_id: int, paper_id: int, *, reason: str = "") -> Bar:
    member = members.find(admin, member_id)
    return place(member, find_paper(admin, paper_id), by=admin, reason=reason)


@transaction.atomic
def unbar(admin: Member, member_id: int, paper_id: int) -> None:
    member = members.find(admin, member_id)
    if found := member.bars.filter(paper=paper_id).first():
        lift(member, found.paper.key)
        audit.record(admin, "lifted a bar", f"{member.name}: paper {found.paper.key}")


def step_back(member: Member, token: UUID, *, reason: str = "") -> Bar:
    """Bar an annotator, at their own wish, from the paper of a pair that they were served."""
    return place(member, leases.find_lease(member, token).pair.paper, by=member, reason=reason)


def step_back_from_paper(member: Member, paper_id: int, *, reason: str = "") -> Bar:
    """The same for those who know papers by id. An annotator could tell checks by their ids."""
    access.require(member, Role.EXPERT, Role.ADMIN)
    return place(member, find_paper(member, paper_id), by=member, reason=reason)


@transaction.atomic
def place(member: Member, paper: Paper, *, by: Member, reason: str) -> Bar:
    """Bar a member, once the caller has checked that `by` may."""
    access.lock_study(member.study)
    is_new = not member.bars.filter(paper=paper).exists()
    if uploaded_as := _renamed(member.study).get(paper.key):
        declare(member, [uploaded_as], by=by, reason=reason)
    _cover(member, [paper.key], by=by, reason=reason)
    if is_new:
        _record(member, f"paper {paper.key}", by=by)
    return member.bars.get(paper=paper)


@transaction.atomic
def declare(member: Member, ids: Collection[str], *, by: Member, reason: str) -> None:
    """Like `place`, by the ids of papers that the study may not have yet."""
    access.lock_study(member.study)
    defaults = {"set_by": by, "reason": checked_text(reason)}
    for key in ids:
        if ReportBar.objects.get_or_create(member=member, key=key, defaults=defaults)[1]:
            _record(member, f"reports on paper {key}", by=by)
    _cover(member, ids, by=by, reason=reason)


@transaction.atomic
def lift(member: Member, key: str) -> None:
    """End a conflict wherever it holds, once the caller has checked that they may."""
    access.lock_study(member.study)
    ids = {key, _renamed(member.study).get(key, key)}
    member.report_bars.filter(key__in=ids).delete()
    member.bars.filter(paper__in=_papers_of(member.study, ids)).delete()


def barred_ids(member: Member) -> set[str]:
    """Also those of papers that have not arrived yet."""
    return {
        *member.bars.values_list("paper__key", flat=True),
        *member.report_bars.values_list("key", flat=True),
    }


def inherit(study: Study, papers: Sequence[Paper]) -> None:
    """Give new papers the conflicts on their ids. Call it in the write that adds them."""
    named = defaultdict(list)
    for paper in papers:
        named[paper.key].append(paper)
        if isinstance(uploaded_as := paper.extra.get(UPLOADED_AS), str):
            named[uploaded_as].append(paper)
    here = {"member__study": study}
    fields = ("member", "set_by", "reason")
    conflicts = [
        *ReportBar.objects.filter(**here, key__in=named).values_list("key", *fields),
        *Bar.objects.filter(**here, paper__key__in=named).values_list("paper__key", *fields),
    ]
    rows = [
        Bar(member_id=member, paper=paper, set_by_id=by, reason=reason)
        for key, member, by, reason in conflicts
        for paper in named[key]
    ]
    Bar.objects.bulk_create(rows, ignore_conflicts=True)


def catch_up() -> None:
    """Version 0.1.0 left conflicts on reports off the papers that were imported directly."""
    paper = Paper.objects.filter(study=OuterRef("member__study"), key=OuterRef("key"))
    placed = Bar.objects.filter(member=OuterRef("member"), paper__key=OuterRef("key"))
    for row in ReportBar.objects.filter(Exists(paper), ~Exists(placed)):
        with transaction.atomic():
            access.lock_study(row.member.study)
            if ReportBar.objects.filter(pk=row.pk).exists():
                _cover(row.member, [row.key], by=row.set_by, reason=row.reason)


def _cover(member: Member, ids: Collection[str], *, by: Member, reason: str) -> None:
    member, defaults = access.lock(member), {"set_by": by, "reason": checked_text(reason)}
    for paper in _papers_of(member.study, ids):
        if Bar.objects.get_or_create(member=member, paper=paper, defaults=defaults)[1]:
            members.release_work(member, paper)


def _papers_of(study: Study, ids: Collection[str]) -> QuerySet[Paper]:
    copies = [key for key, uploaded_as in _renamed(study).items() if uploaded_as in ids]
    return study.papers.filter(key__in=[*ids, *copies]).order_by("id")


def _renamed(study: Study) -> dict[str, str]:
    """The id that each copy was uploaded under, by the other id that it has in the study."""
    marked = study.papers.filter(extra__has_key=UPLOADED_AS).values_list("key", "extra")
    # Version 0.1.0 did not mark its copies.
    copied = ReportedPaper.objects.filter(venue__study=study).exclude(study_key="")
    return {
        **{key: extra[UPLOADED_AS] for key, extra in marked if isinstance(extra[UPLOADED_AS], str)},
        **dict(copied.exclude(study_key=F("key")).values_list("study_key", "key")),
    }


def _record(member: Member, what: str, *, by: Member) -> None:
    action = "stepped back from a paper" if by == member else "barred a member"
    audit.record(by, action, f"{member.name}: {what}")
