"""What every worker does between jobs: show that it lives, and pick up what others dropped."""

import logging
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotation.domain import bars, jobs, settling, status, uploads, working
from annotation.domain.importing import pipeline
from annotation.domain.releases import freezing
from annotation.domain.reports import blindness, uploading
from annotation.models import Job, Label, Pair, Worker

logger = logging.getLogger(__name__)

SECONDS = jobs.QUIET_AFTER.total_seconds() / 6


def patrol(name: str, queues: Collection[str]) -> None:
    device, now = status.own_device(), timezone.now()
    for queue in queues:
        Worker.objects.update_or_create(
            name=name, queue=queue, defaults={"seen_at": now, "device": device}
        )
    Worker.objects.filter(seen_at__lt=now - timedelta(days=1)).delete()
    working.requeue_quiet_jobs()
    for sweep in (pipeline.sweep, uploads.sweep, freezing.sweep, uploading.sweep):
        try:
            sweep()
        except OSError:
            # Conflicts, late labels and waiting jobs need no storage, and must not wait for it.
            logger.exception("Some files are left for the next sweep")
    bars.catch_up()
    blindness.catch_up()
    _admit_late_labels()
    for queue in queues:
        # A busy worker looks for more work when it finishes, and needs no message.
        busy = Job.objects.filter(state=Job.State.RUNNING, queue=queue).exists()
        if not busy and working.ready(queue).exists():
            jobs.wake(queue)


def _admit_late_labels() -> None:
    """A label that came late counts after all if the lease that displaced it runs out."""
    late = Label.objects.filter(counted=False, source=Label.Source.QUEUE).filter(
        current=True, blind=True, voided=False, pair__needed__gt=0
    )
    for pair_id in set(late.values_list("pair", flat=True)):
        with transaction.atomic():
            settling.settle(Pair.objects.select_for_update(no_key=True).get(pk=pair_id))
