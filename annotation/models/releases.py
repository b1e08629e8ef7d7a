"""Frozen versions of the dataset."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.pairs import Pair, Provenance, Severity, Value
from annotation.models.people import Member
from annotation.models.studies import Study


class Release(models.Model):
    """One zip file that never changes. Until it is `frozen` it is a draft, which nobody sees."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="releases")
    name = models.CharField(max_length=64)
    member = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    frozen = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    stored = models.TextField()
    size = models.BigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True)
    # Copies of the zip's manifest.json and README.md.
    manifest = models.JSONField(default=dict)
    card = models.TextField(blank=True)
    # It holds the study's papers up to this id.
    last_paper = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study", "name"], condition=Q(frozen=True), name="one_release_per_name"
            )
        ]

    def __str__(self) -> str:
        return self.name


class ReleasedLabel(models.Model):
    """A pair's final label in a release, so that two releases compare without being unpacked."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="labels", db_index=False)
    pair = models.ForeignKey(Pair, models.PROTECT, related_name="released", db_index=False)
    label = models.CharField(max_length=3, choices=Value)
    severity = models.CharField(max_length=6, choices=Severity, blank=True)
    provenance = models.CharField(max_length=8, choices=Provenance)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["release", "pair"], name="one_label_per_release")
        ]

    def __str__(self) -> str:
        return self.get_label_display()
