"""The admin's pages on each annotator's quality."""

from datetime import timedelta

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import path

from annotation.domain.errors import RuleError
from annotation.domain.quality import flags, monitoring, standing, voiding
from annotation.models import Member, Role
from annotation.web.pages import POST, go_to, show, study_view

_MOMENT = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")


class SpanForm(forms.Form):
    start = forms.DateTimeField(label="From", widget=_MOMENT)
    end = forms.DateTimeField(label="To (empty for now)", widget=_MOMENT, required=False)


@study_view(Role.ADMIN)
def quality(request: HttpRequest, member: Member) -> HttpResponse:
    records = monitoring.overview(member)
    return show(request, member, "quality/overview.html", records=records, rules=flags)


@study_view(Role.ADMIN)
def person(request: HttpRequest, member: Member, person_id: int) -> HttpResponse:
    record = monitoring.record_of(member, person_id)
    form = SpanForm(initial={"start": min((flag.since for flag in record.flags), default=None)})
    preview = None
    if "start" in request.GET and (form := SpanForm(request.GET)).is_valid():
        start, end = form.cleaned_data["start"], form.cleaned_data["end"]
        try:
            # The field gives minutes, and "to 17:30" takes in that whole minute.
            end = end and end + timedelta(minutes=1, microseconds=-1)
            preview = voiding.preview(member, person_id, start=start, end=end)
        except (RuleError, OverflowError):
            form.add_error(None, "The span must start before it ends, and not in the future.")
    return show(
        request,
        member,
        "quality/person.html",
        record=record,
        person=record.person,
        form=form,
        preview=preview,
        voidings=voiding.history(member, person_id),
    )


@study_view(Role.ADMIN, methods=POST)
def pause(request: HttpRequest, member: Member, person_id: int, paused: bool) -> HttpResponse:
    changed = standing.set_paused(member, person_id, paused=paused)
    return _done(request, member, changed, "is paused" if paused else "can work again")


@study_view(Role.ADMIN, methods=POST)
def waive(request: HttpRequest, member: Member, person_id: int) -> HttpResponse:
    return _done(request, member, standing.waive_training(member, person_id), "needs no training")


@study_view(Role.ADMIN, methods=POST)
def require(request: HttpRequest, member: Member, person_id: int) -> HttpResponse:
    changed = standing.require_training(member, person_id)
    return _done(request, member, changed, "must pass training before labelling again")


@study_view(Role.ADMIN, methods=POST)
def void(request: HttpRequest, member: Member, person_id: int) -> HttpResponse:
    form = SpanForm(request.POST)
    if not form.is_valid():
        raise RuleError("Give the span's start and end as dates and times.")
    done = voiding.void(
        member, person_id, reason=request.POST.get("reason", ""), **form.cleaned_data
    )
    count = f"{done.label_count:,} label{pluralize(done.label_count)}"
    return _done(request, member, done.member, f"has had {count} voided")


@study_view(Role.ADMIN, methods=POST)
def undo(request: HttpRequest, member: Member, voiding_id: int) -> HttpResponse:
    return _done(request, member, voiding.undo(member, voiding_id).member, "has those labels back")


@study_view(Role.ADMIN, methods=POST)
def finish(request: HttpRequest, member: Member, voiding_id: int) -> HttpResponse:
    return _done(request, member, voiding.finish(member, voiding_id).member, "is up to date")


def _done(request: HttpRequest, member: Member, changed: Member, news: str) -> HttpResponse:
    messages.success(request, f"{changed.name} {news}.")
    return go_to(request, member, "quality-person", changed.pk)


urlpatterns = [
    path("quality/", quality, name="quality"),
    path("quality/<int:person_id>/", person, name="quality-person"),
    path("quality/<int:person_id>/pause/", pause, {"paused": True}, name="pause"),
    path("quality/<int:person_id>/resume/", pause, {"paused": False}, name="resume"),
    path("quality/<int:person_id>/waive/", waive, name="waive-training"),
    path("quality/<int:person_id>/require/", require, name="require-training"),
    path("quality/<int:person_id>/void/", void, name="void"),
    path("quality/voidings/<int:voiding_id>/undo/", undo, name="void-undo"),
    path("quality/voidings/<int:voiding_id>/finish/", finish, name="void-finish"),
]
