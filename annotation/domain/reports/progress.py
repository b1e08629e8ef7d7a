"""How far the worker has come, counting only what the member may know of."""

from dataclasses import dataclass

from django.db.models import Count, Q

from annotation.domain import jobs
from annotation.domain.reports import visibility
from annotation.models import Job, Member
from annotation.models.reports import ReportUpload


@dataclass(frozen=True)
class Progress:
    """`total` papers, of which some are `waiting` or `failed`. `unread` counts uploads.

    `stage` is what a running job is doing, and `problem` why none is running or queued.
    """

    total: int
    waiting: int
    failed: int
    unread: int
    stage: str
    problem: str
    no_worker: bool

    @property
    def done(self) -> int:
        return self.total - self.waiting

    @property
    def busy(self) -> bool:
        return bool(self.waiting or self.unread)


def measure(member: Member, *, upload: int | None = None) -> Progress:
    """Ask before reading what is to be shown, or a page may stop polling on the last but one state.

    The worker goes on meanwhile, so each thing is counted before that which it turns into.
    """
    recent = member.study.jobs.filter(kind="report").order_by("-id")[:2]
    earlier = list(recent.all())
    papers, uploads = visibility.papers_for(member), visibility.uploads_for(member)
    if upload is not None:
        papers, uploads = papers.filter(upload=upload), uploads.filter(pk=upload)
    unread = uploads.filter(state=ReportUpload.State.UNREAD).count()
    counts = papers.aggregate(
        all=Count("pk"),
        left=Count("pk", filter=Q(waiting=True)),
        lost=Count("pk", filter=Q(failed=True)),
    )
    latest = list(recent.all())
    running = next((job for job in latest if job.state == Job.State.RUNNING), None)
    problem = ""
    is_idle = latest == earlier and not any(job.unfinished for job in (*earlier, *latest))
    if (counts["left"] or unread) and is_idle:
        failure = latest[0].message if latest and latest[0].state == Job.State.FAILED else ""
        problem = failure or "Its job was cancelled."
    return Progress(
        total=counts["all"],
        waiting=counts["left"],
        failed=counts["lost"],
        unread=unread,
        stage=(running.stage or "Starting") if running else "",
        problem=problem,
        no_worker=jobs.SLOW in jobs.unattended_queues(),
    )
