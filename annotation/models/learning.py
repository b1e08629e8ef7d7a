"""What the worker has learnt."""

from django.db import models

from annotation.models.jobs import Job
from annotation.models.papers import Comment
from annotation.models.studies import Study


class Vector(models.Model):
    """A comment's cached features from one encoder, as little-endian float32."""

    comment = models.ForeignKey(Comment, models.CASCADE, related_name="vectors", db_index=False)
    encoder = models.CharField(max_length=300)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["comment", "encoder"], name="one_vector")]

    def __str__(self) -> str:
        return f"Vector {self.pk}"


class TrainedModel(models.Model):
    class Kind(models.TextChoices):
        FAST = "fast", "Fast learner"
        FULL = "full", "Full classifier"
        TAGGER = "tagger", "Tagger"

    study = models.ForeignKey(Study, models.PROTECT, related_name="trained_models")
    job = models.OneToOneField(Job, models.PROTECT, related_name="model")
    kind = models.CharField(max_length=6, choices=Kind)
    base = models.TextField()
    device = models.TextField()
    strategy = models.CharField(max_length=16, blank=True)
    trained_on = models.PositiveIntegerField()
    # On the validation papers; empty while they have too few labels.
    scores = models.JSONField(default=dict)
    in_use = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study", "kind"], condition=models.Q(in_use=True), name="one_model_in_use"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"
