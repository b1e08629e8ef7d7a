"""When to retrain. This side runs in the web process, so it imports no model."""

from annotation.domain import access, jobs
from annotation.models import Decision, Job, Member, Role, Study


def after_label(study: Study) -> None:
    """Ask for a refit once a few labels or decisions have come since the last one was asked for."""
    latest = study.jobs.filter(kind="refit").order_by("-id").first()
    if latest and latest.state == Job.State.QUEUED:
        return
    since = latest.created_at if latest else study.created_at
    wanted = study.refit_every
    news = study.labels.filter(created_at__gt=since)[:wanted].count()
    if news < wanted:
        decisions = Decision.objects.filter(created_at__gt=since, pair__study=study)
        news += decisions[:wanted].count()
    if news >= wanted:
        jobs.request(study, "refit")


def refit_now(member: Member) -> Job:
    access.require(member, Role.ADMIN)
    return jobs.request(member.study, "refit", by=member)
