"""The table of papers, ranked by how much their reviewers disagree."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import path

from annotation.domain.errors import RuleError
from annotation.domain.reports import downloading, progress, submitting, triage, visibility
from annotation.models import Member
from annotation.models.pairs import ASPECT_NAMES
from annotation.models.reports import Disagreement
from annotation.web.pages import POST, download, go_to, paginate, show, study_view
from annotation.web.reports.findings import Shown
from modeling.report import ADVICE

_PAGE_SIZE = 50
# The drawing of the scores, in pixels.
_LEFT, _WIDTH, _BASE, _STACKED = 5, 86, 17, 4


class FilterForm(forms.Form):
    search = forms.CharField(
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Title, id or comment", "data-key": "/"}),
    )
    venue = forms.TypedChoiceField(required=False, coerce=int, empty_value=None)
    aspect = forms.ChoiceField(required=False, choices={"": "Any"} | ASPECT_NAMES)
    severity = forms.ChoiceField(
        required=False, choices={"": "Any", "medium": "Medium or high", "high": "High"}
    )
    status = forms.ChoiceField(required=False, choices={"": "Any"} | triage.STATUSES)
    order = forms.ChoiceField(
        required=False, choices={"": "Disagreement", "spread": "Spread of scores"}
    )

    def __init__(self, request: HttpRequest, member: Member) -> None:
        super().__init__(request.GET)
        venues = dict(visibility.venues_for(member).values_list("pk", "name"))
        field = self.fields["venue"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [("", "All"), *venues.items()]
        if len(venues) < 2:
            field.widget = forms.HiddenInput()

    def filters(self) -> triage.Filters:
        """The valid ones. The form shows what is wrong with the others."""
        self.is_valid()
        return triage.Filters(**self.cleaned_data)


@dataclass(frozen=True)
class Row:
    found: triage.PaperReport
    lead: Shown | None
    aspects: list[tuple[str, str]]
    marks: list[tuple[str, int]]
    dots: list[tuple[int, int]]


@study_view(*visibility.ROLES)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    form = FilterForm(request, member)
    filters, so_far = form.filters(), progress.measure(member)
    page = paginate(request, triage.ranked(member, filters), _PAGE_SIZE)
    found = triage.reports_on(member, page)
    scales, leads = _scales(found), zip(found, triage.leading(found, filters), strict=True)
    by_aspect = triage.open_by_aspect(member, filters.venue)
    return show(
        request,
        member,
        "reports/triage.html",
        advice=ADVICE,
        form=form,
        is_filtered=filters != triage.Filters(order=filters.order),
        page=page,
        rows=[_row(each, lead, scales[each.paper.venue_id]) for each, lead in leads],
        picks_findings=filters.picks_findings,
        has_scores=any(scales.values()),
        most=max([3, *(each.paper.disagreement for each in found)]),
        counts=triage.disputed(member, filters.venue),
        severe=triage.ranked(member, triage.Filters(venue=filters.venue, severity="high")).count(),
        by_aspect=[(name, ASPECT_NAMES[name], count) for name, count in by_aspect.items()],
        progress=so_far,
        is_limited=visibility.is_limited(member),
    )


@study_view(*visibility.ROLES)
def download_reports(request: HttpRequest, member: Member) -> HttpResponseBase:
    form, file_format = FilterForm(request, member), request.GET.get("format", "html")
    paper = request.GET.get("paper", "")
    if not form.is_valid() or (paper and not paper.isdecimal()):
        raise RuleError("Those filters are not valid. Choose them again on the table of papers.")
    chunks = downloading.download(
        member,
        format=file_format,
        filters=None if paper else form.filters(),
        paper_id=int(paper[:18]) if paper else None,
    )
    name = f"report{'' if paper else 's'}.{'txt' if file_format == 'text' else file_format}"
    return download(chunks, name, downloading.MEDIA_TYPES[file_format])


@study_view(*visibility.ROLES, methods=POST)
def retry(request: HttpRequest, member: Member) -> HttpResponse:
    submitting.retry(member)
    return go_to(request, member, "reports")


def _scales(found: Sequence[triage.PaperReport]) -> dict[int, list[float]]:
    """Each venue's scores on this page, since venues score on different scales."""
    scores: dict[int, list[float]] = defaultdict(list)
    for each in found:
        scores[each.paper.venue_id] += each.report.scores if each.report else []
    return scores


def _row(found: triage.PaperReport, lead: Disagreement | None, scale: list[float]) -> Row:
    # Each aspect once, with the severity of its weightiest disagreement.
    aspects: dict[str, str] = {}
    for row in found.standing:
        aspects.setdefault(row.get_aspect_display(), row.severity)
    return Row(
        found,
        Shown.of(lead) if lead else None,
        list(aspects.items()),
        list(Counter(map(_state, found.disagreements)).items()),
        _dots(found.report.scores if found.report else [], scale),
    )


def _state(row: Disagreement) -> str:
    if row.verdict == Disagreement.Verdict.DISMISSED:
        return row.verdict
    return row.stage or row.verdict or "to check"


def _dots(scores: list[float], scale: list[float]) -> list[tuple[int, int]]:
    """Equal scores are stacked."""
    low, high = min(scale, default=0), max(scale, default=0)
    return [
        (
            _LEFT + round(_WIDTH * ((score / 2 - low / 2) / (high / 2 - low / 2 or 1))),
            _BASE - _STACKED * min(scores[:place].count(score), 3),
        )
        for place, score in enumerate(scores)
    ]


urlpatterns = [
    path("reports/", index, name="reports"),
    path("reports/download/", download_reports, name="download-reports"),
    path("reports/retry/", retry, name="retry-reports"),
]
