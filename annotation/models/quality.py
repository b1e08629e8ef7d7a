"""Voided work, and questions for experts."""

from django.db import models

from annotation.models.labels import Decision
from annotation.models.leases import Lease
from annotation.models.people import Member


class Voiding(models.Model):
    """A span of one person's labels. A label is voided while any span that stands covers it."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="voidings")
    start = models.DateTimeField()
    end = models.DateTimeField()
    reason = models.TextField(blank=True)
    label_count = models.PositiveIntegerField()
    made_by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    undone = models.BooleanField(default=False)
    # False until the last batch of labels has followed the latest change to this row.
    applied = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Voiding {self.pk}"


class Question(models.Model):
    """What an annotator asked about a pair that was served to them, and an expert's answer."""

    lease = models.ForeignKey(Lease, models.PROTECT, related_name="questions")
    text = models.TextField()
    asked_at = models.DateTimeField(auto_now_add=True)
    answer = models.TextField(blank=True)
    answered_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)
    answer_read = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Question {self.pk}"


class ReadDecision(models.Model):
    """The member has opened the decision that overruled their label."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    decision = models.ForeignKey(Decision, models.PROTECT, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "decision"], name="one_read_decision")
        ]

    def __str__(self) -> str:
        return f"Read decision {self.pk}"
