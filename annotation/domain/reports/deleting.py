"""Deleting reviews, with their reports and marks. Editors delete only what they added."""

from django.db import transaction
from django.db.models import QuerySet

from annotation.domain import audit
from annotation.domain.batches import in_batches, short_write
from annotation.domain.errors import NotAllowedError
from annotation.domain.reports import uploading, visibility
from annotation.models import Member
from annotation.models.reports import ReportedPaper, Venue

_PAPERS_PER_WRITE = 100


def may_delete(member: Member, paper: ReportedPaper) -> bool:
    return member.is_admin or paper.added_by_id == member.pk


def has_added_to(member: Member, venue: Venue) -> bool:
    papers = visibility.papers_for(member).filter(venue=venue, added_by=member)
    return papers.exists() or visibility.uploads_for(member).filter(venue=venue).exists()


@transaction.atomic
def delete_paper(member: Member, paper_id: int) -> None:
    paper = visibility.find_paper(member, paper_id)
    if not may_delete(member, paper):
        raise NotAllowedError("Only an admin, or the editor who added this paper, may delete it.")
    _delete(ReportedPaper.objects.filter(pk=paper_id))
    audit.record(member, "deleted a report", f"report {paper_id}")


def delete_venue(member: Member, venue_id: int) -> None:
    """An admin deletes all of it, and an editor their own uploads and the papers they added."""
    venue = visibility.find_venue(member, venue_id)
    uploads, papers = venue.uploads.all(), venue.papers.all()
    if not member.is_admin:
        uploads = uploads.filter(member=member)
        papers = visibility.papers_for(member).filter(venue=venue, added_by=member)
    audit.record(member, "deleted reports", f"venue {venue.name}")
    # The uploads go first, or one that is being read would bring papers back.
    for upload in uploads:
        uploading.erase(upload)
    for batch in in_batches(list(papers.values_list("pk", flat=True)), _PAPERS_PER_WRITE):
        with short_write():
            _delete(ReportedPaper.objects.filter(pk__in=batch))
    uploading.drop_if_empty(venue)


def _delete(papers: QuerySet[ReportedPaper]) -> None:
    """Under their locks, so that the worker adds no finding to a paper that is going."""
    locked = list(papers.select_for_update().values_list("pk", flat=True))
    ReportedPaper.objects.filter(pk__in=locked).only("pk").delete()
