"""Asking for background work. `annotation.domain.working` does it."""

import functools
import logging
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from annotation.domain import access, audit
from annotation.models import Job, Member, Role, Study, Worker

logger = logging.getLogger(__name__)

# Each has its own worker, so that hours of training never hold up an upload, nor either a refit.
FAST, SLOW, TRAINING = QUEUES = ("fast", "slow", "training")
QUIET_AFTER = timedelta(seconds=settings.JOB_TIMEOUT)


@dataclass(frozen=True)
class Kind:
    """`function` takes a `working.Run`. A path names it, to keep torch out of the web process."""

    title: str
    queue: str
    function: str


_DOMAIN = "annotation.domain"
KINDS = {
    "refit": Kind("Refit the fast learner", FAST, f"{_DOMAIN}.learning.refit.refit"),
    "classifier": Kind("Train the full classifier", TRAINING, f"{_DOMAIN}.learning.full.train"),
    "tagger": Kind("Train the tagger", TRAINING, f"{_DOMAIN}.learning.tagger.train"),
    "shortlist": Kind("Score a shortlist", TRAINING, f"{_DOMAIN}.learning.shortlist.score"),
    "measure": Kind("Measure a model", TRAINING, f"{_DOMAIN}.learning.measuring.measure"),
    "assess": Kind("Assess the labels", SLOW, f"{_DOMAIN}.learning.assessment.assess"),
    "tag": Kind("Tag reviews", SLOW, f"{_DOMAIN}.tagging.tag_reviews"),
    "preview": Kind("Check an upload", SLOW, f"{_DOMAIN}.uploads.run_preview"),
    "import": Kind("Import an upload", SLOW, f"{_DOMAIN}.uploads.run_import"),
    "finish import": Kind("Finish an import", SLOW, f"{_DOMAIN}.importing.pipeline.finish_job"),
    "release": Kind("Freeze a release", SLOW, f"{_DOMAIN}.releases.freezing.freeze"),
    "report": Kind("Find contradictions", SLOW, f"{_DOMAIN}.reports.analysis.analyse"),
    "opt in": Kind("Copy a venue into the study", SLOW, f"{_DOMAIN}.reports.opting_in.run_opt_in"),
}


def request(
    study: Study,
    kind: str,
    *,
    subject: str = "",
    arguments: dict[str, Any] | None = None,
    by: Member | None = None,
) -> Job:
    """Queue a job, unless one of that kind and subject is already waiting."""
    queue = KINDS[kind].queue
    find_or_add = functools.partial(
        Job.objects.get_or_create,
        study=study,
        kind=kind,
        subject=subject,
        state=Job.State.QUEUED,
        defaults={"queue": queue, "arguments": arguments or {}, "requested_by": by},
    )
    try:
        job, created = find_or_add()
    except IntegrityError:
        # Someone else added it first, and a worker took it before it could be read.
        job, created = find_or_add()
    if created:
        transaction.on_commit(lambda: wake(queue))
    return job


def cancel(member: Member, job_id: int) -> None:
    """Stop a job. A running one stops when it next reports progress."""
    access.require(member, Role.ADMIN)
    jobs = member.study.jobs.filter(pk=job_id, state__in=[Job.State.QUEUED, Job.State.RUNNING])
    if jobs.update(state=Job.State.CANCELLED, finished_at=timezone.now()):
        audit.record(member, "cancelled a job", f"job {job_id}")


def wake(queue: str) -> None:
    try:
        current_app.send_task("annotation.work", args=[queue], queue=queue)
    except Exception as error:
        # The job is safe in its table, and a worker's patrol will find it.
        logger.warning("Could not wake a worker: %s", error)


def unattended_queues() -> list[str]:
    """The queues on which no worker has been seen lately."""
    alive = Worker.objects.filter(seen_at__gt=timezone.now() - QUIET_AFTER)
    attended = set(alive.values_list("queue", flat=True))
    return [queue for queue in QUEUES if queue not in attended]
