"""Single-use links that let a person in. Only a digest of each link's token is stored."""

from django.db import models

from annotation.models.people import Member, User
from annotation.models.studies import Study


class Invitation(models.Model):
    """An offer of roles in a study to whoever holds the link."""

    digest = models.CharField(max_length=64, unique=True)
    study = models.ForeignKey(Study, models.PROTECT, related_name="invitations")
    made_by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    # Whom it is for, so that the admin can tell the open links apart.
    note = models.TextField(blank=True)
    roles = models.JSONField()
    # A member known only from imported votes, whose place the invited person takes.
    voter = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    # When it was used or revoked.
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Invitation {self.pk}"


class PasswordReset(models.Model):
    """An account's one open link for choosing a new password. Using it deletes it."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    made_by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Password reset {self.pk}"


class SetupLink(models.Model):
    """The link that makes the first site administrator. Using it deletes it."""

    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Set-up link {self.pk}"
