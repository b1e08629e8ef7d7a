"""The thing that is labelled: two comments on one aspect."""

from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce

from annotation.models.papers import Comment, Paper, ReviewPair
from annotation.models.studies import Study
from corpus.records import ASPECTS, SENTIMENTS

ASPECT_NAMES = {aspect: aspect.replace("_", " ").capitalize() for aspect in ASPECTS}
SENTIMENT_NAMES = {sentiment: sentiment for sentiment in SENTIMENTS}


class Value(models.TextChoices):
    C = "c", "C"
    N = "n", "N"
    CON = "con", "CON"


class Severity(models.TextChoices):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Provenance(models.TextChoices):
    AGREED = "agreed"
    SINGLE = "single"
    EXPERT = "expert"
    GOLD = "gold"
    EDITOR = "editor"
    IMPORTED = "imported"


class Pair(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        CONFLICT = "conflict", "Waiting for an expert"
        SETTLED = "settled"
        EXCLUDED = "excluded", "Excluded as undecidable"
        WITHDRAWN = "withdrawn", "Withdrawn, since its tags changed"

    study = models.ForeignKey(Study, models.PROTECT, related_name="pairs", db_index=False)
    paper = models.ForeignKey(Paper, models.PROTECT, related_name="pairs", db_index=False)
    review_pair = models.ForeignKey(ReviewPair, models.PROTECT, null=True, related_name="pairs")
    aspect = models.CharField(max_length=24, choices=ASPECT_NAMES)
    first = models.ForeignKey(Comment, models.PROTECT, related_name="+", db_index=False)
    second = models.ForeignKey(Comment, models.PROTECT, related_name="+", db_index=False)
    first_sentiment = models.CharField(max_length=8, choices=SENTIMENT_NAMES)
    second_sentiment = models.CharField(max_length=8, choices=SENTIMENT_NAMES)
    extra = models.JSONField(default=dict)

    # Identity: corpus.pairing.content_key, then the files' pair_id and line_pair.
    key = models.CharField(max_length=32)
    number = models.IntegerField(null=True)
    line_pair = models.TextField(blank=True)
    # Named by a pairs file or an expert, and so kept whatever becomes of the tags.
    named = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)

    # Derived from the labels and the decision, by domain.settling alone.
    quota = models.PositiveSmallIntegerField()
    votes = models.PositiveIntegerField(default=0)
    needed = models.PositiveSmallIntegerField()
    state = models.CharField(max_length=9, choices=State, default=State.OPEN)
    label = models.CharField(max_length=3, choices=Value, blank=True)
    severity = models.CharField(max_length=6, choices=Severity, blank=True)
    provenance = models.CharField(max_length=8, choices=Provenance, blank=True)
    gold = models.BooleanField(default=False)
    settled_at = models.DateTimeField(null=True)

    # The queue's order. `held_out` repeats the paper's split, so that one index serves the queue.
    held_out = models.BooleanField()
    priority = models.FloatField()
    useful = models.BooleanField(default=True)
    probability = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "paper",
                "key",
                Coalesce("number", -1),
                "line_pair",
                name="one_pair_per_identity",
            ),
            models.CheckConstraint(
                condition=Q(state="settled", label__in=["c", "n"]) & ~Q(provenance="")
                | ~Q(state="settled") & Q(label=""),
                name="only_settled_pairs_have_a_label",
            ),
        ]
        indexes = [
            models.Index(fields=["study", "state"], name="pairs_by_state"),
            models.Index(
                fields=["study", "held_out", "-priority"],
                condition=Q(needed__gt=0),
                name="pairs_in_queue",
            ),
            models.Index(
                fields=["study", "needed", "id"],
                condition=Q(needed__gt=0, votes__gt=0),
                name="pairs_begun",
            ),
            models.Index(fields=["study", "paper"], condition=Q(gold=True), name="gold_pairs"),
        ]

    def __str__(self) -> str:
        return f"Pair {self.pk}"
