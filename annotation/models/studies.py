"""A study and its settings. The defaults are those of the paper's study, where it gives one."""

from decimal import Decimal
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


def _between(low: int | Decimal, high: int) -> list[Any]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def _number(name: str, default: int, low: int, high: int) -> "models.IntegerField[int, int]":
    return models.IntegerField(name, default=default, validators=_between(low, high))


class Study(models.Model):
    class Strategy(models.TextChoices):
        UNCERTAINTY = "uncertainty", "Uncertainty: the pairs that the model is least sure of"
        HARVEST = "harvest", "Harvest: the likeliest contradictions"
        DIVERSE = "diverse", "Diverse: uncertain pairs that differ from each other"
        COMMITTEE = "committee", "Committee: where the two models disagree"
        RANDOM = "random", "Random"

    slug = models.SlugField(max_length=80, unique=True)
    name = models.CharField(max_length=200, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    labels_per_pair = _number("labels per pair", 2, 1, 5)
    lease_minutes = _number("minutes that a pair is held", 20, 1, 1440)
    random_percent = _number("share of work from the random slice (%)", 20, 0, 100)
    strategy = models.CharField(max_length=16, choices=Strategy, default=Strategy.UNCERTAINTY)
    refit_every = _number("labels between refits", 5, 1, 10_000)
    experts_decide_own = models.BooleanField(
        "experts may decide pairs that they labelled", default=False
    )

    training_required = models.BooleanField("annotators must pass training", default=True)
    first_round_size = _number("pairs in round one", 100, 2, 1000)
    second_round_size = _number("pairs in round two", 80, 2, 1000)
    pass_percent_c = _number("pass mark on C pairs (%)", 70, 1, 100)
    pass_percent_n = _number("pass mark on N pairs (%)", 70, 1, 100)
    check_percent = _number("share of work that is hidden checks (%)", 5, 0, 50)

    daily_minutes = _number("daily limit (minutes)", 360, 1, 1440)
    currency = models.CharField(max_length=3, default="USD")
    hourly_rate = models.DecimalField(
        max_digits=12, decimal_places=2, default=Decimal(0), validators=_between(0, 10**9)
    )

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(labels_per_pair__range=(1, 5)), name="one_to_five_labels"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Guidelines(models.Model):
    """One version of a study's guidelines, in Markdown. Versions are added, never edited."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField()
    note = models.TextField(blank=True)
    author = models.ForeignKey("Member", models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "version"], name="one_text_per_version")
        ]

    def __str__(self) -> str:
        return f"Guidelines, version {self.version}"
