"""Imports on their way in. See annotation.domain.importing."""

from django.db import models
from django.utils import timezone

from annotation.models.studies import Study


class Import(models.Model):
    class State(models.TextChoices):
        STAGING = "staging"
        PUBLISHED = "published"
        DONE = "done"

    # Null until published, so that a refused file does not even create its study.
    study = models.ForeignKey(Study, models.PROTECT, null=True, related_name="imports")
    state = models.CharField(max_length=9, choices=State, default=State.STAGING)
    # Whether its final labels are gold.
    gold = models.BooleanField(default=False)
    counts = models.JSONField(default=dict)
    touched_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Import {self.pk}"


class ImportPart(models.Model):
    """Records of one paper, as JSON, until they are merged into the study."""

    owner = models.ForeignKey(Import, models.CASCADE, related_name="parts", db_index=False)
    # A digest of the paper's id, which may be longer than an index allows.
    paper = models.CharField(max_length=32)
    records = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["owner", "paper"], name="parts_by_paper"),
            models.Index(fields=["owner", "id"], name="parts_in_order"),
        ]

    def __str__(self) -> str:
        return f"Part {self.pk}"
