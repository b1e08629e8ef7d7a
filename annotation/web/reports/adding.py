"""Pasting one paper's reviews, or uploading a venue's."""

import itertools
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from annotation.domain import received
from annotation.domain.reports import progress, stored, submitting, uploading, visibility
from annotation.domain.uploads import KEPT_FOR
from annotation.models import Member
from annotation.web import errors
from annotation.web.pages import GET_POST, POST, go_to, show, study_view
from annotation.web.refusals import shown_on
from annotation.web.uploads import OptionsForm
from corpus import records

_BOXES = 3
_FORM_OVERHEAD = 1024**2


def _venue_field(**arguments: Any) -> forms.CharField:
    widget = forms.TextInput({"list": "venues", "autocomplete": "off"})
    return forms.CharField(max_length=120, widget=widget, **arguments)


class ReviewsForm(forms.Form):
    """Any number of `text` and `score` boxes, which start as `before`."""

    def __init__(self, data: Any, before: tuple[records.Review, ...] = ()) -> None:
        super().__init__(data)
        self._before = before
        self.boxes = [(r.text, "" if r.score is None else f"{r.score:.15g}") for r in before]
        if data is not None:
            given = data.getlist("text"), data.getlist("score")
            self.boxes = list(itertools.zip_longest(*given, fillvalue=""))
        self.boxes += [("", "")] * ((0 if before else _BOXES) - len(self.boxes))

    def clean(self) -> dict[str, Any]:
        boxes = list(self.boxes)
        # An empty box before a full one stays, so that the reviews keep their numbers.
        while len(boxes) > len(self._before) and not "".join(boxes[-1]).strip():
            boxes.pop()
        if not any(text.strip() for text, _ in boxes):
            raise forms.ValidationError("Paste at least one review.")
        return self.cleaned_data | {"reviews": tuple(map(self._review, itertools.count(), boxes))}

    def _review(self, index: int, box: tuple[str, str]) -> records.Review:
        try:
            score = forms.FloatField(required=False).clean(box[1].strip())
        except forms.ValidationError:
            raise forms.ValidationError(f"The score of review {index + 1} is no number.") from None
        old = self._before[index] if index < len(self._before) else records.Review("")
        # Browsers send every line end as CR LF.
        if box[0].split() == old.text.split():
            return replace(old, score=score)
        return records.Review(box[0].replace("\r\n", "\n"), id=old.id, score=score)


class PasteForm(ReviewsForm):
    title = forms.CharField(required=False, max_length=500, label="Title (optional)")
    key = forms.CharField(required=False, max_length=200, label="The paper's id (optional)")
    venue = _venue_field(required=False, label="Venue (optional)")


class VenueForm(forms.Form):
    venue = _venue_field(help_text="To send revised reviews, choose the same venue again.")


class MappingForm(OptionsForm):
    """The import's form, without what concerns only a study."""

    def general(self) -> list[forms.BoundField]:
        return [self["encoding"]]


@study_view(*visibility.ROLES, methods=GET_POST)
def add(request: HttpRequest, member: Member) -> HttpResponse:
    form = PasteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        given = form.cleaned_data
        with shown_on(form):
            paper = records.Paper(given["key"], given["reviews"], title=given["title"])
            return _submit(request, member, paper, given["venue"])
    return _show_forms(request, member, form, VenueForm(prefix="upload"))


# The CSRF check reads the whole body, so it must wait until the size is known to be in bounds.
@csrf_exempt
@study_view(*visibility.ROLES, methods=GET_POST)
def upload_files(request: HttpRequest, member: Member) -> HttpResponse:
    length = request.META.get("CONTENT_LENGTH", "")
    if length.isdecimal() and int(length) > received.MAX_BYTES + _FORM_OVERHEAD:
        return errors.problem(request, 400, uploading.TOO_LARGE)
    return _upload_files(request, member)


@csrf_protect
def _upload_files(request: HttpRequest, member: Member) -> HttpResponse:
    form = VenueForm(request.POST if request.method == "POST" else None, prefix="upload")
    if form.is_valid():
        with shown_on(form):
            files = request.FILES.getlist("files")
            made = uploading.receive(member, files, venue=form.cleaned_data["venue"])
            return go_to(request, member, "report-upload", made.pk)
    return _show_forms(request, member, PasteForm(None), form)


@study_view(*visibility.ROLES, methods=GET_POST)
def upload(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    so_far = progress.measure(member, upload=upload_id)
    found = visibility.find_upload(member, upload_id)
    form = MappingForm(request.POST if request.method == "POST" else None, found)
    if form.is_valid():
        with shown_on(form):
            uploading.read_again(member, upload_id, form.options())
            return go_to(request, member, "report-upload", upload_id)
    return show(
        request,
        member,
        "reports/upload.html",
        upload=found,
        preview=found.preview,
        counts=dict(found.preview.get("counts", ())),
        form=form,
        progress=so_far,
        kept_days=KEPT_FOR.days,
    )


@study_view(*visibility.ROLES, methods=POST)
def discard(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    uploading.discard(member, upload_id)
    messages.success(request, "The files are deleted.")
    return go_to(request, member, "add-reviews")


@study_view(*visibility.ROLES, methods=GET_POST)
def revise(request: HttpRequest, member: Member, paper_id: int) -> HttpResponse:
    paper = visibility.find_paper(member, paper_id)
    latest = stored.paper_from(paper.arrived or paper.record)
    form = ReviewsForm(request.POST if request.method == "POST" else None, latest.reviews)
    if form.is_valid():
        with shown_on(form):
            revised = replace(latest, reviews=form.cleaned_data["reviews"])
            return _submit(request, member, revised, paper.venue.name)
    return show(request, member, "reports/revise.html", paper=paper, form=form)


def _submit(request: HttpRequest, member: Member, paper: records.Paper, venue: str) -> HttpResponse:
    made = submitting.submit_papers(member, [paper], venue=venue)
    found = submitting.papers_in(made, [paper.id]).first()
    if found is None:
        messages.warning(request, "You cannot open a report under that id. Ask an admin.")
        return go_to(request, member, "reports")
    if found.upload_id != made.pk:
        messages.success(request, "These reviews are the same as before.")
    return go_to(request, member, "report", found.pk)


def _show_forms(
    request: HttpRequest, member: Member, form: PasteForm, venue_form: VenueForm
) -> HttpResponse:
    return show(
        request,
        member,
        "reports/add.html",
        form=form,
        venue_form=venue_form,
        venues=visibility.venues_for(member),
        uploads=visibility.uploads_for(member).exclude(files=[])[:10],
        limits={
            "bytes": received.MAX_BYTES,
            "files": received.MAX_FILES,
            "text": uploading.TOO_LARGE,
        },
    )


urlpatterns = [
    path("reports/add/", add, name="add-reviews"),
    path("reports/add/files/", upload_files, name="upload-reviews"),
    path("reports/add/<int:upload_id>/", upload, name="report-upload"),
    path("reports/add/<int:upload_id>/discard/", discard, name="discard-report-upload"),
    path("reports/<int:paper_id>/revise/", revise, name="revise-reviews"),
]
