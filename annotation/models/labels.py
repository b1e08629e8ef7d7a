"""What people said of pairs. Rows are superseded, never deleted."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.pairs import Pair, Provenance, Severity, Value
from annotation.models.people import Member
from annotation.models.studies import Guidelines, Study


class LabelQuerySet(models.QuerySet["Label"]):
    def votes(self) -> "LabelQuerySet":
        """The labels that count towards settling their pairs."""
        return self.filter(current=True, counted=True, voided=False)

    def for_agreement(self) -> "LabelQuerySet":
        """Each person's last label made before anything about the pair was revealed to them."""
        return self.filter(blind=True, counted=True, voided=False)


class Label(models.Model):
    """One revision of one person's answer for a pair."""

    class Source(models.TextChoices):
        QUEUE = "queue"
        CHECK = "check"
        IMPORTED = "imported"
        GOLD = "gold"

    study = models.ForeignKey(Study, models.PROTECT, related_name="labels", db_index=False)
    pair = models.ForeignKey(Pair, models.PROTECT, related_name="labels")
    member = models.ForeignKey(Member, models.PROTECT, related_name="labels", db_index=False)
    value = models.CharField(max_length=3, choices=Value)
    severity = models.CharField(max_length=6, choices=Severity, blank=True)
    basis = models.TextField(blank=True)
    source = models.CharField(max_length=8, choices=Source)
    extra = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    current = models.BooleanField(default=True)
    # Set on the one revision that agreement is measured on.
    blind = models.BooleanField(default=True)
    # False for a hidden check, and for a label that came late for a full pair.
    counted = models.BooleanField(default=True)
    voided = models.BooleanField(default=False)

    guidelines = models.ForeignKey(
        Guidelines, models.PROTECT, null=True, related_name="+", db_index=False
    )
    # From serving the pair to the first answer; null on revisions and imported votes.
    seconds = models.FloatField(null=True)
    # How the pair came to be served: a strategy's name, "random slice" or "check".
    strategy = models.CharField(max_length=16, blank=True)
    chosen_by = models.ForeignKey(
        "TrainedModel", models.PROTECT, null=True, related_name="+", db_index=False
    )

    objects = LabelQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["pair", "member"], condition=Q(current=True), name="one_current_label"
            ),
            models.UniqueConstraint(
                fields=["pair", "member"], condition=Q(blind=True), name="one_blind_label"
            ),
            models.CheckConstraint(condition=Q(value__in=Value.values), name="label_is_known"),
            models.CheckConstraint(
                condition=Q(severity="") | Q(value="c"), name="only_c_has_severity"
            ),
        ]
        indexes = [
            models.Index(fields=["member", "-created_at"], name="labels_by_member"),
            models.Index(fields=["study", "-created_at"], name="labels_by_study"),
            models.Index(fields=["source"], condition=Q(counted=False), name="uncounted_labels"),
        ]

    def __str__(self) -> str:
        return self.get_value_display()


class Decision(models.Model):
    """A ruling that outranks the votes. A CON rules only that an expert must look at the pair."""

    class Outcome(models.TextChoices):
        C = "c", "C"
        N = "n", "N"
        CON = "con", "CON"
        EXCLUDED = "excluded", "Undecidable"

    pair = models.ForeignKey(Pair, models.PROTECT, related_name="decisions")
    member = models.ForeignKey(Member, models.PROTECT, null=True, related_name="decisions")
    value = models.CharField(max_length=8, choices=Outcome)
    severity = models.CharField(max_length=6, choices=Severity, blank=True)
    reason = models.TextField(blank=True)
    provenance = models.CharField(max_length=8, choices=Provenance)
    current = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["pair"], condition=Q(current=True), name="one_current_decision"
            )
        ]

    def __str__(self) -> str:
        return self.get_value_display()


class Reveal(models.Model):
    """The member has seen other people's labels, a decision or a prediction for the pair."""

    pair = models.ForeignKey(Pair, models.PROTECT, related_name="reveals", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, related_name="reveals")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "member"], name="one_reveal")]

    def __str__(self) -> str:
        return f"Reveal {self.pk}"
