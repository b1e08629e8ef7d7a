"""Which reports a member may know of. Every list, count and download starts from here."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.domain import access
from annotation.domain.errors import NotFoundError
from annotation.models import Member, Role
from annotation.models.reports import LimitedEditor, ReportedPaper, ReportUpload, Venue

ROLES = (Role.EDITOR, Role.ADMIN)
_VERSIONS = ("arrived", "record", "earlier")


def is_limited(member: Member) -> bool:
    return not member.is_admin and LimitedEditor.objects.filter(member=member).exists()


def papers_for(member: Member) -> QuerySet[ReportedPaper]:
    """The reviews are loaded only on use, since lists do without them."""
    access.require(member, *ROLES)
    in_study = member.bars.values("paper__key")
    papers = ReportedPaper.objects.filter(venue__study=member.study).exclude(
        Q(key__in=member.report_bars.values("key"))
        | Q(key__in=in_study)
        | Q(study_key__in=in_study)
    )
    if is_limited(member):
        papers = papers.filter(pk__in=member.assignments.values("paper"))
    return papers.defer(*_VERSIONS)


def find_paper(member: Member, paper_id: int) -> ReportedPaper:
    paper = papers_for(member).defer(None).select_related("venue").filter(pk=paper_id).first()
    if paper is None:
        raise NotFoundError("There is no such report.")
    return paper


def uploads_for(member: Member) -> QuerySet[ReportUpload]:
    """Only one's own: a file's name or a warning may speak of a paper that others must not see."""
    access.require(member, *ROLES)
    return ReportUpload.objects.filter(member=member).select_related("venue").order_by("-id")


def find_upload(member: Member, upload_id: int) -> ReportUpload:
    upload = uploads_for(member).filter(pk=upload_id).first()
    if upload is None:
        raise NotFoundError("There is no such upload of yours.")
    return upload


def venues_for(member: Member) -> QuerySet[Venue]:
    here = {"venue": OuterRef("pk")}
    known = Q(Exists(papers_for(member).filter(**here)))
    known |= Q(Exists(uploads_for(member).filter(**here)))
    if member.is_admin:
        # Someone must be able to delete the files that an editor left unread.
        known |= ~Q(Exists(ReportedPaper.objects.filter(**here)))
    return member.study.venues.filter(known).order_by("name")


def find_venue(member: Member, venue_id: int) -> Venue:
    venue = venues_for(member).filter(pk=venue_id).first()
    if venue is None:
        raise NotFoundError("There is no such venue.")
    return venue
