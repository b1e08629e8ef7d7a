"""A person's own hours, and the admin's timesheets."""

import calendar

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import path
from django.utils import timezone

from annotation.domain import hours, timesheets
from annotation.domain.errors import RuleError
from annotation.models import Member, Role
from annotation.web.pages import POST, download, go_to, show, study_view

_WORKERS = (Role.ANNOTATOR, Role.EXPERT)


class PeriodForm(forms.Form):
    """By default, this month."""

    first = forms.DateField(label="From", widget=forms.DateInput({"type": "date"}))
    last = forms.DateField(label="To", widget=forms.DateInput({"type": "date"}))

    def __init__(self, request: HttpRequest, *, people_of: Member | None = None) -> None:
        today = timezone.localdate()
        month_end = today.replace(day=calendar.monthrange(today.year, today.month)[1])
        super().__init__({"first": today.replace(day=1), "last": month_end} | request.GET.dict())
        if people_of:
            people = people_of.study.members.exclude(user=None).order_by("name")
            self.fields["person"] = forms.ModelChoiceField(
                people, empty_label="Everyone", required=False
            )

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["last"] < self.cleaned_data["first"]:
            raise forms.ValidationError("The period ends before it begins.")

    def period(self) -> timesheets.Period:
        if not self.is_valid():
            raise RuleError("Choose a first and a last day, in that order.")
        return timesheets.Period(self.cleaned_data["first"], self.cleaned_data["last"])


@study_view(*_WORKERS)
def own_hours(request: HttpRequest, member: Member) -> HttpResponse:
    form = PeriodForm(request)
    lines = timesheets.lines(member, form.period(), of=member) if form.is_valid() else []
    return show(
        request,
        member,
        "hours/own.html",
        form=form,
        lines=lines,
        totals=timesheets.totals(lines),
        today=hours.today(member),
    )


@study_view(*_WORKERS)
def own_csv(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    return _csv(member, PeriodForm(request).period(), of=member)


@study_view(*_WORKERS, methods=POST)
def still_reading(request: HttpRequest, member: Member) -> HttpResponse:
    hours.note_reading(member)
    return show(request, member, "hours/today.html")


@study_view(Role.ADMIN)
def all_hours(request: HttpRequest, member: Member) -> HttpResponse:
    form = PeriodForm(request, people_of=member)
    lines = []
    if form.is_valid():
        lines = timesheets.lines(member, form.period(), of=form.cleaned_data["person"])
    return show(
        request,
        member,
        "hours/timesheets.html",
        form=form,
        lines=lines,
        totals=timesheets.totals(lines),
        pay=timesheets.pay_of(lines),
    )


@study_view(Role.ADMIN)
def all_csv(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    form = PeriodForm(request, people_of=member)
    return _csv(member, form.period(), of=form.cleaned_data["person"])


@study_view(Role.ADMIN, methods=POST)
def reprice(request: HttpRequest, member: Member) -> HttpResponse:
    form = PeriodForm(request, people_of=member)
    timesheets.reprice(member, form.period(), of=form.cleaned_data["person"])
    messages.success(request, "These hours are now paid at today's rates.")
    return go_to(request, member, "timesheets", keep_query=True)


def _csv(member: Member, period: timesheets.Period, *, of: Member | None) -> StreamingHttpResponse:
    name = f"{member.study.slug}-hours-{period.first}-{period.last}.csv"
    return download(timesheets.as_csv(member, period, of=of), name, "text/csv")


urlpatterns = [
    path("hours/", own_hours, name="hours"),
    path("hours/hours.csv", own_csv, name="hours-csv"),
    path("hours/reading/", still_reading, name="still-reading"),
    path("timesheets/", all_hours, name="timesheets"),
    path("timesheets/hours.csv", all_csv, name="timesheets-csv"),
    path("timesheets/reprice/", reprice, name="reprice"),
]
