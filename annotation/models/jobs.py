"""Background work. The row is the job; a Celery message only wakes a worker."""

from django.db import models
from django.db.models import Q

from annotation.models.people import Member
from annotation.models.studies import Study


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    study = models.ForeignKey(Study, models.PROTECT, related_name="jobs", db_index=False)
    kind = models.CharField(max_length=24)
    # Tells apart jobs of one kind that must each run, such as two uploads.
    subject = models.CharField(max_length=64, blank=True)
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=16)
    requested_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")

    state = models.CharField(max_length=9, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    stage = models.TextField(blank=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    message = models.TextField(blank=True)

    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            # One may wait while one runs, and no two run at once: so none overtakes a newer one.
            models.UniqueConstraint(
                fields=["study", "kind", "subject", "state"],
                condition=Q(state__in=["queued", "running"]),
                name="one_queued_and_one_running_job",
            )
        ]
        indexes = [
            models.Index(fields=["study", "kind", "-id"], name="jobs_by_study"),
            models.Index(fields=["state", "queue"], name="jobs_by_state"),
        ]

    def __str__(self) -> str:
        return f"Job {self.pk}"

    @property
    def unfinished(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def seconds(self) -> float | None:
        if self.started_at and self.finished_at:
            return (self.finished_at - self.started_at).total_seconds()
        return None


class Worker(models.Model):
    """A worker's last sign of life on one queue."""

    name = models.CharField(max_length=200)
    queue = models.CharField(max_length=16)
    seen_at = models.DateTimeField()
    device = models.TextField(blank=True, default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="one_worker_row")]

    def __str__(self) -> str:
        return self.name
