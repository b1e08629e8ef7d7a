"""What the worker has learnt."""

from typing import Any

from django.db import models

from annotation.models.jobs import Job
from annotation.models.pairs import Pair, Value
from annotation.models.papers import Comment
from annotation.models.people import Member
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
    """The row stays for good, since labels name it. Its weights go once it is old."""

    class Kind(models.TextChoices):
        FAST = "fast", "Fast learner"
        FULL = "full", "Full classifier"
        TAGGER = "tagger", "Tagger"

    study = models.ForeignKey(Study, models.PROTECT, related_name="trained_models")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="model")
    kind = models.CharField(max_length=6, choices=Kind)
    base = models.TextField()
    device = models.TextField()
    strategy = models.CharField(max_length=16, blank=True)
    trained_on = models.PositiveIntegerField()
    # On the validation papers; empty while they have too few labels.
    scores = models.JSONField(default=dict)
    test_scores = models.JSONField(default=dict)
    in_use = models.BooleanField(default=False)
    # Whether it has ever been in use, and why it did or did not take over when it was new.
    has_served = models.BooleanField(default=False)
    verdict = models.TextField(blank=True, default="")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study", "kind"], condition=models.Q(in_use=True), name="one_model_in_use"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"

    @property
    def score(self) -> dict[str, Any] | None:
        """The validation score that models of its kind are compared by, with its interval."""
        name = "joint_f1" if self.kind == self.Kind.TAGGER else "average_precision"
        found: dict[str, Any] | None = self.scores.get(name)
        return found


class Weights(models.Model):
    """What it takes to use a model again: a fast learner's bytes, or a folder in the storage."""

    model = models.OneToOneField(
        TrainedModel, models.CASCADE, primary_key=True, related_name="weights"
    )
    data = models.BinaryField(default=b"")
    folder = models.CharField(max_length=32, blank=True)
    # Each file's path within the folder, and its name in the storage.
    files = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Weights {self.pk}"


class Pin(models.Model):
    """No new model of this kind takes over from the one in use, which may be the starter."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="pins", db_index=False)
    kind = models.CharField(max_length=6, choices=TrainedModel.Kind)
    set_by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    set_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "kind"], name="one_pin")]

    def __str__(self) -> str:
        return f"Pin {self.pk}"


class Opinion(models.Model):
    """The latest probability that a full classifier gave a pair. No `model` means the starter."""

    pair = models.OneToOneField(Pair, models.CASCADE, primary_key=True, related_name="opinion")
    model = models.ForeignKey(
        TrainedModel, models.PROTECT, null=True, related_name="+", db_index=False
    )
    probability = models.FloatField()

    def __str__(self) -> str:
        return f"Opinion {self.pk}"


class Outlook(models.Model):
    """How the fast learner in use does on the random slice, as of the latest refit."""

    study = models.OneToOneField(Study, models.PROTECT, primary_key=True, related_name="+")
    scores = models.JSONField()
    calibration = models.JSONField()
    # An estimate of the contradictions among the pairs that nobody has labelled.
    remaining = models.JSONField()
    found = models.PositiveIntegerField()
    # Pairs with a vote, but no final label yet.
    begun = models.PositiveIntegerField()
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Outlook {self.pk}"


class Measurement(models.Model):
    """A model's scores on the random slice, taken on request."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="measurements")
    name = models.TextField()
    scores = models.JSONField()
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Doubt(models.Model):
    """A final label, and the small chance given to it by a learner that had not seen its paper."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="doubts", db_index=False)
    label = models.CharField(max_length=3, choices=Value)
    chance = models.FloatField()
    # Set once an expert has kept or reopened it, so that it is not offered again.
    reviewed_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "label"], name="one_doubt")]

    def __str__(self) -> str:
        return f"Doubt {self.pk}"
