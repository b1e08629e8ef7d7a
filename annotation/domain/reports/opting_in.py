"""An admin copies a venue into the study. Nothing else lets an upload reach a release."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.domain import access, audit, bars, jobs, working
from annotation.domain.errors import RuleError
from annotation.domain.importing import merging, pipeline
from annotation.domain.reports import assigning, blindness, stored, submitting, teaching, visibility
from annotation.models import Import, Job, Member, Pair, Review, Role, Study
from annotation.models.reports import ReportedPaper, Venue
from corpus import records
from corpus.pairing import content_key
from corpus.splits import split_of


@transaction.atomic
def opt_in(admin: Member, venue_id: int) -> Job:
    """Copy the venue as it stands. Doing so again brings later papers, revisions and verdicts."""
    access.require(admin, Role.ADMIN)
    venue = visibility.find_venue(admin, venue_id)
    if not _ready(admin, venue.pk).exists():
        raise RuleError("No paper of this venue has a report yet.")
    audit.record(admin, "opted reports in to releases", f"venue {venue.name}")
    return jobs.request(admin.study, "opt in", subject=str(venue.pk), by=admin)


def latest_job(venue: Venue) -> Job | None:
    return venue.study.jobs.filter(kind="opt in", subject=str(venue.pk)).order_by("-id").first()


def run_opt_in(run: working.Run) -> str:
    admin, venue_id = run.job.requested_by, int(run.job.subject)
    assert admin is not None
    papers = _ready(admin, venue_id)
    if not papers.exists():
        raise RuleError("The venue was deleted.")
    for paper in papers.filter(study_key="").defer(None).select_related("venue").iterator(50):
        with run.write():
            study_key = _study_key(run.study, paper)
            papers.filter(pk=paper.pk).update(study_key=study_key)
            blindness.note_copied(paper, study_key)
    copied = papers.exclude(study_key="")
    # For papers that the study has already. New rows are covered by the write that adds them.
    assigning.carry_over(admin, copied)
    blindness.catch_up()

    def note(published: Import) -> None:
        if not run.beat():
            raise working.StoppedError
        Venue.objects.filter(pk=venue_id).update(opted_in_at=timezone.now())

    found: Iterator[records.Paper | records.Pair]
    found = itertools.chain(_copies(copied), _labels(run.study, copied))
    try:
        published = pipeline.ingest(admin, found, progress=run.report, on_publish=note)
    finally:
        # A published import is finished even if this job is not.
        pipeline.finish_all()
    return merging.describe(published.counts)


def _ready(admin: Member, venue_id: int) -> QuerySet[ReportedPaper]:
    return visibility.papers_for(admin).filter(venue=venue_id, analysed_at__isnull=False)


def _study_key(study: Study, paper: ReportedPaper) -> str:
    """Its own id, unless that names another paper of the study, whose reviews it would replace."""
    texts = [
        r["text"] for version in (paper.record, paper.earlier) for r in stored.reviews(version)
    ]
    same = Review.objects.filter(paper__study=study, paper__key=paper.key, text__in=texts)
    if same.exclude(text="").exists():
        return paper.key
    others = ReportedPaper.objects.filter(venue__study=study)
    stem = f"{paper.key[: submitting.KEY_LENGTH // 2]} ({paper.venue.name}"
    names = itertools.chain([paper.key, f"{stem})"], (f"{stem}, {n})" for n in itertools.count(2)))
    # The split must stay, or labels that were trained on could end up in the test split.
    return next(
        name
        for name in names
        if split_of(name) == split_of(paper.key)
        and not study.papers.filter(key=name).exists()
        and not others.filter(study_key=name).exists()
    )


def _copies(papers: QuerySet[ReportedPaper]) -> Iterator[records.Paper]:
    for paper_id in list(papers.order_by("id").values_list("pk", flat=True)):
        for paper in papers.filter(pk=paper_id).defer(None).select_related("venue"):
            record = stored.paper_from(paper.record)
            marked = {bars.UPLOADED_AS: paper.key} if paper.study_key != paper.key else {}
            venue = record.venue or paper.venue.name
            yield replace(record, id=paper.study_key, venue=venue, extra=record.extra | marked)


def _labels(study: Study, papers: QuerySet[ReportedPaper]) -> Iterator[records.Pair]:
    """With consent, the verdicts, except on pairs that the study's own people have worked on."""
    if not teaching.has_consent(study):
        return
    worked_on = Q(votes__gt=0) | ~Q(state=Pair.State.OPEN) & ~Q(provenance="editor")
    own = study.pairs.filter(worked_on, paper__key__in=papers.values("study_key"))
    taken = set(own.values_list("paper__key", "key"))
    latest = {(pair.paper_id, content_key(pair)): pair for pair in teaching.labels_on(papers)}
    yield from (pair for address, pair in latest.items() if address not in taken)
