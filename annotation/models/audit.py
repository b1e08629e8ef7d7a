"""Who changed what."""

from django.db import models

from annotation.models.pairs import Pair
from annotation.models.people import Member
from annotation.models.studies import Study


class AuditEntry(models.Model):
    """One change or export. It has no member when made from the command line."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="audit_entries")
    member = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=40)
    detail = models.TextField(blank=True)
    pair = models.ForeignKey(Pair, models.PROTECT, null=True, related_name="audit_entries")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.action
