"""Who people are at the site's single sign-on provider."""

from django.db import models

from annotation.models.people import User


class Identity(models.Model):
    """OpenID Connect promises only that issuer and subject together never pass to someone else."""

    user = models.OneToOneField(User, models.PROTECT, related_name="identity")
    issuer = models.TextField()
    subject = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_per_identity")
        ]

    def __str__(self) -> str:
        return f"Identity {self.pk}"
