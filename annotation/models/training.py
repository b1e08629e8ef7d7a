"""Gold draws and training rounds."""

import uuid

from django.db import models
from django.db.models import Q

from annotation.models.pairs import Pair, Value
from annotation.models.people import Member


class DrawnPair(models.Model):
    """A pair that waits for the experts to make it gold. The row goes when they have."""

    pair = models.OneToOneField(Pair, models.PROTECT, related_name="drawn")

    def __str__(self) -> str:
        return f"Drawn pair {self.pk}"


class TrainingRound(models.Model):
    """One person's go at round one or round two. It keeps the pass marks that it began with."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="training_rounds")
    number = models.PositiveSmallIntegerField()
    pass_percent_c = models.PositiveSmallIntegerField()
    pass_percent_n = models.PositiveSmallIntegerField()
    started_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["member"], condition=Q(finished_at=None), name="one_round_at_a_time"
            ),
            models.CheckConstraint(condition=Q(number__in=[1, 2]), name="two_rounds"),
        ]

    def __str__(self) -> str:
        return "Round one" if self.number == 1 else "Round two"


class Exercise(models.Model):
    """A gold pair in a round, and its answer. No label, so it enters neither kappa nor dataset."""

    token = models.UUIDField(default=uuid.uuid4, unique=True)
    round = models.ForeignKey(
        TrainingRound, models.PROTECT, related_name="exercises", db_index=False
    )
    pair = models.ForeignKey(Pair, models.PROTECT, related_name="+")
    # The gold label when the pair was served, so that a result never changes afterwards.
    expected = models.CharField(max_length=3, choices=Value)
    step = models.PositiveSmallIntegerField(default=1)
    value = models.CharField(max_length=3, choices=Value, blank=True)
    severity = models.CharField(max_length=6, blank=True)
    basis = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "pair"], name="one_exercise_per_pair")
        ]

    def __str__(self) -> str:
        return f"Exercise {self.pk}"

    @property
    def right(self) -> bool:
        return self.value == self.expected
