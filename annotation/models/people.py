"""Accounts, and what each may do in a study."""

from django.contrib.auth.models import AbstractUser
from django.db import models

from annotation.models.studies import Study


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    EXPERT = "expert"
    EDITOR = "editor"
    ADMIN = "admin"


class User(AbstractUser):
    """An account. A superuser is a site administrator, and an admin of every study."""

    time_zone = models.CharField(max_length=64, default="UTC")


class Member(models.Model):
    """A person in a study. Someone known only from imported votes has no account."""

    class Qualification(models.TextChoices):
        PENDING = "pending"
        PASSED = "passed"
        WAIVED = "waived"

    study = models.ForeignKey(Study, models.PROTECT, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="memberships")
    name = models.TextField()
    is_annotator = models.BooleanField(default=False)
    is_expert = models.BooleanField(default=False)
    is_editor = models.BooleanField(default=False)
    is_admin = models.BooleanField(default=False)
    active = models.BooleanField(default=True)
    paused = models.BooleanField(default=False)
    qualification = models.CharField(
        max_length=8, choices=Qualification, default=Qualification.PENDING
    )
    # Null for the study's own rate.
    hourly_rate = models.DecimalField(max_digits=12, decimal_places=2, null=True)
    # The latest version of the guidelines whose changes they have acknowledged.
    guidelines_seen = models.PositiveIntegerField(default=0)
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "user"], name="one_member_per_account"),
            models.UniqueConstraint(fields=["study", "name"], name="one_member_per_name"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def roles(self) -> list[Role]:
        return [role for role in Role if getattr(self, f"is_{role}")]
