"""Files that wait to be imported."""

from django.db import models
from django.utils import timezone

from annotation.models.imports import Import
from annotation.models.jobs import Job
from annotation.models.people import Member
from annotation.models.studies import Study


class Upload(models.Model):
    """Files sent together. The row outlives them, to say what they added."""

    class State(models.TextChoices):
        CHECKING = "checking"
        READY = "ready", "Ready to import"
        REFUSED = "refused", "Needs attention"
        IMPORTING = "importing"
        IMPORTED = "imported"
        DISCARDED = "discarded"

    study = models.ForeignKey(Study, models.PROTECT, related_name="uploads")
    member = models.ForeignKey(Member, models.PROTECT, related_name="+")
    # [{"name", "size", "stored"}]. The name is the person's, and is only ever shown.
    files = models.JSONField(default=list)
    files_deleted = models.BooleanField(default=False)
    options = models.JSONField(default=dict)
    preview = models.JSONField(default=dict)
    # The latest preview or import that was asked for.
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    imported = models.ForeignKey(Import, models.PROTECT, null=True, related_name="+")
    discarded = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        more = len(self.files) - 1
        return str(self.files[0]["name"]) + (f" and {more} more" if more else "")

    @property
    def state(self) -> State:
        if self.imported:
            done = self.imported.state == Import.State.DONE
            return self.State.IMPORTED if done else self.State.IMPORTING
        if self.discarded:
            return self.State.DISCARDED
        if self.job is None or self.job.unfinished:
            importing = self.job and self.job.kind == "import"
            return self.State.IMPORTING if importing else self.State.CHECKING
        return self.State.REFUSED if self.problem else self.State.READY

    @property
    def problem(self) -> str:
        if self.job and self.job.state in (Job.State.FAILED, Job.State.CANCELLED):
            return self.job.message or "The job was cancelled."
        return str(self.preview.get("problem", ""))
