"""Who has been handed which pair."""

import uuid

from django.db import models
from django.db.models import Q

from annotation.models.pairs import Pair
from annotation.models.papers import Paper
from annotation.models.people import Member


class Visit(models.Model):
    """A member's stay in one paper. Reading its reviews is the costly part of labelling."""

    class Kind(models.TextChoices):
        RANKED = "ranked"
        RANDOM = "random"
        CHECK = "check"

    member = models.ForeignKey(Member, models.PROTECT, related_name="visits")
    paper = models.ForeignKey(Paper, models.PROTECT, related_name="visits")
    kind = models.CharField(max_length=6, choices=Kind)
    # Whether to serve every pair of the paper, or only those that are useful or begun.
    whole = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Visit {self.pk}"


class Lease(models.Model):
    """A pair handed to an annotator. It holds a place until it expires, and stays as a record.

    Annotators know a pair only by `token`, since its id could tell them that it is an old one,
    and so a hidden check.
    """

    class State(models.TextChoices):
        HELD = "held"
        ANSWERED = "answered"
        SKIPPED = "skipped"
        RELEASED = "released"

    token = models.UUIDField(default=uuid.uuid4, unique=True)
    pair = models.ForeignKey(Pair, models.PROTECT, related_name="leases", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, related_name="leases", db_index=False)
    visit = models.ForeignKey(Visit, models.PROTECT, related_name="leases")
    state = models.CharField(max_length=8, choices=State, default=State.HELD)
    # The furthest step of the flowchart that the annotator has reached.
    step = models.PositiveSmallIntegerField(default=1)
    served_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    strategy = models.CharField(max_length=16)
    chosen_by = models.ForeignKey(
        "TrainedModel", models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pair", "member"], name="one_lease_per_pair"),
            models.UniqueConstraint(
                fields=["member"], condition=Q(state="held"), name="one_held_lease"
            ),
        ]
        indexes = [models.Index(fields=["member", "-served_at"], name="leases_by_member")]

    def __str__(self) -> str:
        return f"Lease {self.pk}"


class Claim(models.Model):
    """An expert's lease on a pair that waits for a decision."""

    pair = models.OneToOneField(Pair, models.PROTECT, related_name="claim")
    member = models.OneToOneField(Member, models.PROTECT, related_name="claim")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Claim {self.pk}"
