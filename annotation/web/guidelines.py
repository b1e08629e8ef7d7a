"""Reading and editing the guidelines, and their history."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import guidelines
from annotation.models import Member, Role
from annotation.web.pages import GET_POST, POST, go_to, paginate, show, study_view
from annotation.web.refusals import shown_on


class EditForm(forms.Form):
    text = forms.CharField(
        widget=forms.Textarea({"rows": 24}),
        help_text="Markdown. A section headed with an aspect's name, such as “## Clarity”, "
        "is shown only beside pairs on that aspect.",
    )
    note = forms.CharField(label="What you changed, and why", max_length=2000)
    base = forms.IntegerField(widget=forms.HiddenInput)


@study_view(*Role)
def read(request: HttpRequest, member: Member) -> HttpResponse:
    return show(
        request, member, "guidelines/page.html", guidelines=guidelines.current(member.study)
    )


@study_view(*guidelines.EDITORS, methods=GET_POST)
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    latest = guidelines.current(member.study)
    sent = request.POST if request.method == "POST" else None
    form = EditForm(sent, initial={"text": latest.text, "base": latest.version})
    if form.is_valid():
        given = form.cleaned_data
        with shown_on(form):
            try:
                saved = guidelines.save(
                    member, given["text"], base=given["base"], note=given["note"]
                )
            except guidelines.ClashError as clash:
                form.data = {"text": clash.text, "base": clash.base, "note": given["note"]}
                raise
            merged = saved.version > given["base"] + 1
            outcome = " It includes what others saved while you were editing." if merged else ""
            messages.success(request, f"Saved as version {saved.version}.{outcome}")
            return go_to(request, member, "guidelines-version", saved.version)
    return show(request, member, "guidelines/edit.html", form=form, text=form["text"].value() or "")


@study_view(*guidelines.EDITORS, methods=POST)
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, member, "guidelines/preview.html", text=request.POST.get("text", ""))


@study_view(*Role)
def history(request: HttpRequest, member: Member) -> HttpResponse:
    page = paginate(request, guidelines.history(member.study))
    return show(request, member, "guidelines/history.html", page=page)


@study_view(*Role)
def one_version(request: HttpRequest, member: Member, version: int) -> HttpResponse:
    found = guidelines.find_version(member.study, version)
    passages = guidelines.Change([found]).passages() if version > 1 else []
    return show(request, member, "guidelines/version.html", guidelines=found, passages=passages)


@study_view(*Role, methods=POST)
def acknowledge(request: HttpRequest, member: Member, version: int) -> HttpResponse:
    guidelines.acknowledge(member, version)
    return go_to(request, member, "label" if member.is_annotator else "guidelines")


urlpatterns = [
    path("guidelines/", read, name="guidelines"),
    path("guidelines/edit/", edit, name="guidelines-edit"),
    path("guidelines/preview/", preview, name="guidelines-preview"),
    path("guidelines/versions/", history, name="guidelines-history"),
    path("guidelines/versions/<int:version>/", one_version, name="guidelines-version"),
    path("guidelines/versions/<int:version>/seen/", acknowledge, name="guidelines-seen"),
]
