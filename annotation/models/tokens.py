"""Keys to the REST API."""

from django.db import models

from annotation.models.people import User


class ApiToken(models.Model):
    """It acts as its owner, in all their studies. Only its digest is kept."""

    user = models.ForeignKey(User, models.PROTECT, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField(null=True)

    def __str__(self) -> str:
        return self.name
