"""The shapes of reports, and of the reviews that are sent for them."""

from rest_framework import serializers as fields

from annotation.api.base import Shape
from annotation.domain.reports import stored, submitting, triage
from annotation.models.reports import Disagreement, ReportedPaper, ReportUpload
from corpus.records import ASPECTS, SENTIMENTS, SEVERITIES
from modeling.report import ADVICE, neutral_note


def _text(max_length: int | None = None) -> fields.CharField:
    return fields.CharField(default="", allow_blank=True, max_length=max_length)


class SentReviewSerializer(Shape):
    # Untrimmed, so that a report's offsets fit the sender's text.
    text = fields.CharField(allow_blank=True, trim_whitespace=False)
    id = _text(max_length=200)
    score = fields.FloatField(default=None, allow_null=True, min_value=-1e6, max_value=1e6)


class SentPaperSerializer(Shape):
    id = _text(max_length=submitting.KEY_LENGTH)
    title = _text()
    reviews = SentReviewSerializer(many=True)


class SubmissionSerializer(Shape):
    venue = _text(max_length=120)
    papers = SentPaperSerializer(many=True)


class AcceptedPaperSerializer(Shape):
    id = fields.IntegerField(help_text="The report's.")
    paper_id = fields.CharField(source="key")


class AcceptedSerializer(Shape):
    upload = fields.IntegerField()
    papers = AcceptedPaperSerializer(many=True)


class FiltersSerializer(Shape):
    venue = fields.IntegerField(required=False, min_value=0, max_value=2**62)
    upload = fields.IntegerField(required=False, min_value=0, max_value=2**62)
    aspect = fields.ChoiceField(ASPECTS, required=False)
    severity = fields.ChoiceField(SEVERITIES, required=False, help_text="The least that counts.")
    status = fields.ChoiceField(list(triage.STATUSES), required=False)
    search = fields.CharField(required=False, max_length=200)
    order = fields.ChoiceField(triage.ORDERS, required=False)


class QuotedSerializer(Shape):
    review = fields.IntegerField(help_text="The review's index in its paper.")
    start = fields.IntegerField()
    end = fields.IntegerField()
    text = fields.CharField()
    sentiment = fields.ChoiceField(SENTIMENTS)


class ContradictionSerializer(Shape):
    aspect = fields.ChoiceField(ASPECTS)
    probability = fields.FloatField()
    severity = fields.ChoiceField(SEVERITIES)
    first = QuotedSerializer()
    second = QuotedSerializer()


class MarkSerializer(Shape):
    verdict = fields.ChoiceField(Disagreement.Verdict.values, allow_blank=True, required=False)
    stage = fields.ChoiceField(Disagreement.Stage.values, allow_blank=True, required=False)


class FindingSerializer(MarkSerializer):
    """One disagreement: its near-duplicate contradictions, likeliest first, and its marks."""

    id = fields.IntegerField()
    group = fields.IntegerField(source="number")
    contradictions = ContradictionSerializer(source="findings", many=True)
    change = fields.ChoiceField(Disagreement.Change.values, allow_blank=True)
    note = fields.SerializerMethodField()

    def get_note(self, row: Disagreement) -> str:
        return neutral_note(stored.findings_from(row.findings[:1])[0])


class ReportSerializer(Shape):
    id = fields.IntegerField(source="paper.pk")
    paper_id = fields.CharField(source="paper.key")
    title = fields.CharField(source="paper.title")
    venue = fields.IntegerField(source="paper.venue_id")
    state = fields.SerializerMethodField(help_text="`waiting`, `failed` or `done`.")
    disagreement = fields.FloatField(source="paper.disagreement")
    score_spread = fields.FloatField(source="paper.score_spread", allow_null=True)
    revised_at = fields.DateTimeField(source="paper.revised_at", allow_null=True)
    findings = FindingSerializer(source="disagreements", many=True)
    gone = FindingSerializer(many=True, help_text="Findings that revised reviews no longer give.")
    reviews = fields.ListField(
        source="paper.outline.reviews", child=fields.DictField(), default=list
    )
    statements = fields.SerializerMethodField()
    advice = fields.SerializerMethodField()

    def get_state(self, found: triage.PaperReport) -> str:
        paper: ReportedPaper = found.paper
        return "waiting" if paper.waiting else "failed" if paper.failed else "done"

    def get_statements(self, found: triage.PaperReport) -> list[str]:
        return list(found.report.statements) if found.report else []

    def get_advice(self, found: triage.PaperReport) -> str:
        return ADVICE


class VenueFilesSerializer(Shape):
    venue = fields.CharField(max_length=120)
    files = fields.ListField(child=fields.FileField(), min_length=1)
    encoding = _text(max_length=40)


class ColumnsSerializer(Shape):
    encoding = _text(max_length=40)
    columns = fields.DictField(
        child=fields.ListField(child=fields.CharField(), min_length=1), required=False
    )


class ReportUploadSerializer(Shape):
    id = fields.IntegerField(source="upload.pk")
    venue = fields.IntegerField(source="upload.venue_id")
    state = fields.ChoiceField(ReportUpload.State.values, source="upload.state")
    preview = fields.DictField(source="upload.preview", help_text="Counts, warnings, a `problem`.")
    busy = fields.BooleanField(source="progress.busy")
    papers = fields.IntegerField(source="progress.total", help_text="Those new or changed.")
    waiting = fields.IntegerField(source="progress.waiting")
    failed = fields.IntegerField(source="progress.failed")
    stopped = fields.CharField(source="progress.problem", help_text="Why no job is at work on it.")
