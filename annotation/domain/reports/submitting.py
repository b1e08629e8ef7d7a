"""Papers on their way to a report."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from annotation.domain import access, audit, jobs
from annotation.domain.errors import RuleError
from annotation.domain.importing.reviews import are_alike
from annotation.domain.reports import stored, visibility
from annotation.models import Member
from annotation.models.reports import Assignment, ReportedPaper, ReportUpload, Venue
from corpus import records
from corpus.options import Limits
from corpus.values import clean

PASTED = "Pasted reviews"
MAX_PAPERS = 200
# As long as an import allows.
KEY_LENGTH = 500
_NAME_LENGTH = 120


@transaction.atomic
def submit_papers(
    member: Member, papers: Sequence[records.Paper], *, venue: str = ""
) -> ReportUpload:
    """Ask for reports. A paper with no id is given one; a known id brings revised reviews."""
    access.require(member, *visibility.ROLES)
    if not 0 < len(papers) <= MAX_PAPERS:
        raise RuleError(f"Send between 1 and {MAX_PAPERS} papers at once, or upload a file.")
    papers = [
        replace(p, id=clean(p.id).strip() or f"pasted-{uuid.uuid4().hex[:8]}") for p in papers
    ]
    if len({paper.id for paper in papers}) < len(papers):
        raise RuleError("Two of these papers have the same id.")
    for paper in papers:
        _check(paper)
    upload = ReportUpload.objects.create(
        venue=venue_named(member, venue.strip() or PASTED),
        member=member,
        state=ReportUpload.State.READ,
        has_files=False,
    )
    store(upload, papers)
    audit.record(member, "sent reviews for reports", f"upload {upload.pk}")
    request_analysis(member)
    return upload


def papers_in(upload: ReportUpload, keys: Sequence[str]) -> QuerySet[ReportedPaper]:
    """The papers that a submission is about, whether or not it changed them."""
    named = Q(upload=upload) | Q(key__in=[clean(key).strip() for key in keys])
    return visibility.papers_for(upload.member).filter(named, venue=upload.venue).order_by("id")


def _check(paper: records.Paper) -> None:
    if len(paper.id) > KEY_LENGTH:
        raise RuleError(f"A paper's id is longer than {KEY_LENGTH} characters.")
    if len(paper.reviews) > (most := Limits().reviews_per_paper):
        raise RuleError(f"A paper has more than {most} reviews.")


def venue_named(member: Member, name: str) -> Venue:
    name = " ".join(clean(name).split())
    if not 0 < len(name) <= _NAME_LENGTH:
        raise RuleError(f"Give the venue a name of at most {_NAME_LENGTH} characters.")
    venues = member.study.venues
    return venues.filter(name__iexact=name).first() or venues.get_or_create(name=name)[0]


def request_analysis(member: Member) -> None:
    """One job serves the whole study, so that a pasted paper need not wait for a whole venue."""
    jobs.request(member.study, "report", by=member)


def retry(member: Member) -> None:
    """Go on after the job failed or was cancelled, and try the papers that failed again."""
    visibility.papers_for(member).filter(failed=True).update(failed=False, waiting=True)
    request_analysis(member)


def store(upload: ReportUpload, papers: Sequence[records.Paper]) -> None:
    """Queue the papers that are new or revised. Safe to repeat; call it in a transaction."""
    # Two uploads to one venue take turns, and one that was deleted meanwhile stores no more.
    if not (
        Venue.objects.select_for_update(no_key=True).filter(pk=upload.venue_id)
        and ReportUpload.objects.select_for_update(no_key=True).filter(pk=upload.pk)
    ):
        return
    member, arrivals = upload.member, [stored.paper_json(paper) for paper in papers]
    rows = upload.venue.papers.filter(key__in=[arrived["id"] for arrived in arrivals])
    known = {row.key: row for row in rows.select_for_update(no_key=True)}
    open_to_them = set(
        visibility.papers_for(member).filter(pk__in=rows).values_list("pk", flat=True)
    )
    is_limited = visibility.is_limited(member)
    for arrived in arrivals:
        row = known.get(arrived["id"])
        if row is None:
            known[arrived["id"]] = row = upload.venue.papers.create(
                key=arrived["id"],
                title=arrived["title"],
                added_by=member,
                upload=upload,
                arrived=arrived,
            )
            if is_limited:
                Assignment.objects.create(member=member, paper=row)
            open_to_them.add(row.pk)
        # Nobody revises a paper that they may not see, and saying so would tell them of it.
        elif row.pk in open_to_them and (row.upload_id or 0) <= upload.pk:
            _revise(row, arrived, upload)


def _revise(row: ReportedPaper, arrived: dict[str, Any], upload: ReportUpload) -> None:
    latest = row.arrived or row.record
    revised = latest | {name: value for name, value in arrived.items() if value}
    revised["reviews"] = _merged(latest["reviews"], revised["reviews"])
    if revised == latest and not row.failed:
        return
    if row.added_by_id != upload.member_id and _are_others(latest["reviews"], arrived["reviews"]):
        # Having used an id first gives no right to read, or delete, what others send under it.
        row.assignments.filter(member=row.added_by_id).delete()
        row.added_by = upload.member
    row.title, row.upload, row.failed = revised["title"], upload, False
    row.waiting = revised["reviews"] != row.record.get("reviews")
    row.record, row.arrived = (row.record, revised) if row.waiting else (revised, {})
    row.save()


def _are_others(old: list[dict[str, Any]], new: list[dict[str, Any]]) -> bool:
    return bool(new) and not any(are_alike(a["text"], b["text"]) for a in old for b in new)


def _merged(old: list[dict[str, Any]], new: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Reviews with ids keep their places, and those left out stay. Others are replaced as a set."""
    for reviews in (old, new):
        if len({review["id"] for review in reviews} - {""}) < len(reviews):
            return new
    return list({review["id"]: review for review in (*old, *new)}.values())
