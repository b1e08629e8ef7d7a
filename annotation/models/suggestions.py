"""Annotators' flags and proposed pairs."""

from django.db import models

from annotation.models.labels import Decision
from annotation.models.pairs import ASPECT_NAMES, SENTIMENT_NAMES, Pair
from annotation.models.papers import Comment, Paper
from annotation.models.people import Member
from annotation.models.studies import Study


class Suggestion(models.Model):
    """A change to the pairs that an annotator asks for, and an expert confirms or rejects.

    A flag says that `comment` should not carry `aspect` and `sentiment`. A proposal says that it
    should, and that `other` carries the opposite sentiment.
    """

    class Kind(models.TextChoices):
        FLAG = "flag", "Wrong tag"
        PROPOSAL = "proposal", "Missed pair"

    class State(models.TextChoices):
        PENDING = "pending", "Waiting"
        CONFIRMED = "confirmed"
        REJECTED = "rejected"

    study = models.ForeignKey(Study, models.PROTECT, related_name="suggestions", db_index=False)
    paper = models.ForeignKey(Paper, models.PROTECT, related_name="suggestions")
    member = models.ForeignKey(Member, models.PROTECT, related_name="suggestions")
    kind = models.CharField(max_length=8, choices=Kind)
    comment = models.ForeignKey(Comment, models.PROTECT, related_name="+")
    other = models.ForeignKey(Comment, models.PROTECT, null=True, related_name="+")
    aspect = models.CharField(max_length=24, choices=ASPECT_NAMES)
    sentiment = models.CharField(max_length=8, choices=SENTIMENT_NAMES)
    # A flag's correction. Both are empty if the comment should have no tag in that one's place.
    new_aspect = models.CharField(max_length=24, choices=ASPECT_NAMES, blank=True)
    new_sentiment = models.CharField(max_length=8, choices=SENTIMENT_NAMES, blank=True)
    # The pair that was flagged, or that confirming a proposal made.
    pair = models.ForeignKey(Pair, models.PROTECT, null=True, related_name="suggestions")
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    state = models.CharField(max_length=9, choices=State, default=State.PENDING)
    decided_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    reason = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["study", "state"], name="suggestions_by_state")]

    def __str__(self) -> str:
        return f"Suggestion {self.pk}"


class TagExclusion(models.Model):
    """Marks a decision as made for a wrong tag, so that putting the tag back can lift it."""

    decision = models.OneToOneField(Decision, models.PROTECT, related_name="+")
    replaced = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Tag exclusion {self.pk}"
