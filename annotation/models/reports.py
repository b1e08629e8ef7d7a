"""The editors' reports. They share no row with the study's papers, so no export can reach them."""

from django.db import models
from django.utils import timezone

from annotation.models.pairs import ASPECT_NAMES, Severity
from annotation.models.people import Member
from annotation.models.studies import Study


class Venue(models.Model):
    """Papers that belong together. Within one, a known id means revised reviews."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="venues", db_index=False)
    name = models.CharField(max_length=120)
    opted_in_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_venue_per_name")]

    def __str__(self) -> str:
        return self.name


class ReportUpload(models.Model):
    """Files or pasted reviews that were sent together. The files go once they are read."""

    class State(models.TextChoices):
        ARRIVING = "arriving"
        UNREAD = "unread"
        REFUSED = "refused"
        READ = "read"

    venue = models.ForeignKey(Venue, models.CASCADE, related_name="uploads")
    member = models.ForeignKey(Member, models.PROTECT, related_name="+")
    state = models.CharField(max_length=8, choices=State, default=State.ARRIVING)
    # [{"name", "size", "stored"}]. The name is the person's, and is only ever shown.
    files = models.JSONField(default=list)
    has_files = models.BooleanField(default=True)
    options = models.JSONField(default=dict)
    # What reading found: `problem`, `warnings`, and a table's columns for mapping.
    preview = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        if not self.files:
            return "Pasted reviews"
        more = len(self.files) - 1
        return str(self.files[0]["name"]) + (f" and {more} more" if more else "")


class ReportedPaper(models.Model):
    """A paper and its report. `arrived`, `record` and `earlier` are versions of its reviews."""

    venue = models.ForeignKey(Venue, models.CASCADE, related_name="papers", db_index=False)
    key = models.TextField()
    title = models.TextField(blank=True)
    added_by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    # The latest upload that changed it.
    upload = models.ForeignKey(ReportUpload, models.SET_NULL, null=True, related_name="papers")
    # Its id among the study's papers, once an admin has opted it in.
    study_key = models.TextField(blank=True)

    arrived = models.JSONField(default=dict)
    waiting = models.BooleanField(default=True, db_index=True)
    failed = models.BooleanField(default=False)

    record = models.JSONField(default=dict)
    earlier = models.JSONField(default=dict)
    # The report's JSON without its contradictions, which are `Disagreement` rows.
    outline = models.JSONField(default=dict)
    analysed_at = models.DateTimeField(null=True)
    revised_at = models.DateTimeField(null=True)
    # For ranking. Dismissed and resolved disagreements do not count.
    disagreement = models.FloatField(default=0)
    score_spread = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["venue", "key"], name="one_reported_paper")]

    def __str__(self) -> str:
        return self.title or self.key


class Disagreement(models.Model):
    """A group of near-duplicate findings. The row, and so its marks, outlives revised reviews."""

    class Verdict(models.TextChoices):
        CONFIRMED = "confirmed"
        DISMISSED = "dismissed"

    class Stage(models.TextChoices):
        DISCUSSED = "discussed"
        RESOLVED = "resolved"

    class Change(models.TextChoices):
        NEW = "new"
        CHANGED = "changed"
        GONE = "gone"

    paper = models.ForeignKey(ReportedPaper, models.CASCADE, related_name="disagreements")
    number = models.PositiveIntegerField()
    # As in a report's JSON, likeliest first. The next four fields are derived from it.
    findings = models.JSONField()
    aspect = models.CharField(max_length=24, choices=ASPECT_NAMES)
    severity = models.CharField(max_length=6, choices=Severity)
    weight = models.FloatField()
    quoted = models.TextField()

    # What the latest revision did to it, and the finding that led it until then.
    change = models.CharField(max_length=7, choices=Change, blank=True)
    before = models.JSONField(default=dict)

    verdict = models.CharField(max_length=9, choices=Verdict, blank=True)
    # The one finding that the editor had before them. Only it can become a label.
    judged = models.JSONField(default=dict)
    judged_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    stage = models.CharField(max_length=9, choices=Stage, blank=True)

    def __str__(self) -> str:
        return f"Disagreement {self.pk}"

    @property
    def stands(self) -> bool:
        return self.verdict != self.Verdict.DISMISSED and self.stage != self.Stage.RESOLVED


class LimitedEditor(models.Model):
    """The member sees only the papers that are assigned to them."""

    member = models.OneToOneField(Member, models.PROTECT, related_name="report_limit")

    def __str__(self) -> str:
        return f"Limit {self.pk}"


class Assignment(models.Model):
    member = models.ForeignKey(Member, models.PROTECT, related_name="assignments", db_index=False)
    paper = models.ForeignKey(ReportedPaper, models.CASCADE, related_name="assignments")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "paper"], name="one_assignment")]

    def __str__(self) -> str:
        return f"Assignment {self.pk}"


class ReportBar(models.Model):
    """A conflict of interest. It names an id, so it holds before an upload and after a deletion."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="report_bars", db_index=False)
    key = models.TextField()
    reason = models.TextField(blank=True)
    set_by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "key"], name="one_report_bar")]

    def __str__(self) -> str:
        return f"Bar {self.pk}"


class Sighting(models.Model):
    """The member has seen a report on the paper with this id, and cannot label it blind."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="sightings", db_index=False)
    key = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "key"], name="one_sighting")]

    def __str__(self) -> str:
        return f"Sighting {self.pk}"


class TrainingConsent(models.Model):
    """An admin lets editors' verdicts train the study's classifier."""

    study = models.OneToOneField(Study, models.PROTECT, related_name="training_consent")
    given_by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Consent {self.pk}"
