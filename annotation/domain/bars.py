"""Conflicts of interest. A barred member sees nothing of the paper; their labels on it stay."""

from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.domain import access, audit, members
from annotation.domain.answers import checked_text
from annotation.domain.errors import NotFoundError
from annotation.domain.queue import leases
from annotation.models import Bar, Member, Paper, Role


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
        found.delete()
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
    member = access.lock(member)
    row, created = Bar.objects.get_or_create(
        member=member, paper=paper, defaults={"set_by": by, "reason": checked_text(reason)}
    )
    if created:
        members.release_work(member, paper)
        action = "stepped back from a paper" if by == member else "barred a member"
        audit.record(by, action, f"{member.name}: paper {paper.key}")
    return row
