"""Importing: send files, read what the worker found in them, and confirm."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from annotation.domain import jobs, tagging, uploads
from annotation.domain.importing import merging
from annotation.models import Member, Role
from annotation.models.reports import ReportUpload
from annotation.models.uploads import Upload
from annotation.web import errors
from annotation.web.pages import GET_POST, POST, go_to, paginate, show, study_view
from annotation.web.refusals import shown_on
from corpus.columns import PAIR_FIELDS, REVIEW_FIELDS

_FORM_OVERHEAD = 1024**2
_FIELD_NAMES = {
    "paper_id": "The paper's id",
    "text": "The review's text",
    "url": "Link to the paper",
    "review_id": "The review's id",
    "pair_id": "The review pair's number",
    "hypothesis": "First comment",
    "premise": "Second comment",
    "s1": "First comment's sentiment",
    "s2": "Second comment's sentiment",
    "line_pair": "The comments' places",
}


class OptionsForm(forms.Form):
    gold = forms.BooleanField(
        required=False,
        label="The final labels in these files are gold",
        help_text="Gold pairs train annotators, and serve as hidden checks.",
    )
    keep_confidential = forms.BooleanField(
        required=False,
        label="Keep confidential fields",
        help_text="Comments to the committee, and reviewers' names and addresses.",
    )
    encoding = forms.CharField(
        required=False,
        max_length=40,
        help_text="Leave it empty for Unicode and Windows-1252. Name another, such as cp1250.",
    )

    def __init__(self, data: Any = None, upload: Upload | ReportUpload | None = None) -> None:
        options, preview = (upload.options, upload.preview) if upload else ({}, {})
        super().__init__(data, initial=options)
        kind = preview.get("kind")
        mapped = options.get("columns", {})
        names = dict.fromkeys(
            [*preview.get("columns", ()), *(name for each in mapped.values() for name in each)]
        )
        usual = PAIR_FIELDS if kind == "pairs" else REVIEW_FIELDS
        self._usual = usual if names else ()
        # A table's kind is a guess, so the other kind's fields can be mapped too.
        for field in dict.fromkeys((*usual, *REVIEW_FIELDS, *PAIR_FIELDS) if names else ()):
            found = preview.get("matched", {}).get(field) if field not in mapped else None
            self.fields[f"column_{field}"] = _column_field(field, list(names), found)
            chosen = mapped.get(field, [])
            self.initial[f"column_{field}"] = chosen if field == "text" else "".join(chosen)

    def general(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith("column_")]

    def usual_columns(self) -> list[forms.BoundField]:
        return [self[f"column_{field}"] for field in self._usual]

    def other_columns(self) -> list[forms.BoundField]:
        shown = {field.name for field in (*self.general(), *self.usual_columns())}
        return [field for field in self if field.name not in shown]

    def options(self) -> uploads.Options:
        given = self.cleaned_data
        columns = {
            name.removeprefix("column_"): [chosen] if isinstance(chosen, str) else chosen
            for name, chosen in given.items()
            if name.startswith("column_") and chosen
        }
        return uploads.Options(columns=columns, **{f.name: given[f.name] for f in self.general()})


def _column_field(field: str, names: list[str], found: str | None) -> forms.Field:
    label, choices = _FIELD_NAMES.get(field, field.capitalize()), [(n, n[:80]) for n in names]
    if field == "text":
        return forms.MultipleChoiceField(
            label=label,
            choices=choices,
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text="Several columns are joined under their names."
            + (f" With none ticked, “{found}” is used." if found else ""),
        )
    default = f"Recognised: {found[:80]}" if found else "No column"
    return forms.ChoiceField(label=label, choices=[("", default), *choices], required=False)


# The CSRF check reads the whole body, so it must wait until the size is known to be in bounds.
@csrf_exempt
@study_view(Role.ADMIN, methods=GET_POST)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    length = request.META.get("CONTENT_LENGTH", "")
    if length.isdecimal() and int(length) > uploads.MAX_BYTES + _FORM_OVERHEAD:
        return errors.problem(request, 400, uploads.TOO_LARGE)
    return _index(request, member)


@csrf_protect
def _index(request: HttpRequest, member: Member) -> HttpResponse:
    form = OptionsForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with shown_on(form):
            made = uploads.receive(member, request.FILES.getlist("files"), form.options())
            return go_to(request, member, "upload", made.pk)
    page = paginate(request, uploads.listed(member))
    return show(
        request,
        member,
        "data/uploads.html",
        form=form,
        page=page,
        rows=[(each, _added(each)) for each in page],
        limits={"bytes": uploads.MAX_BYTES, "files": uploads.MAX_FILES, "text": uploads.TOO_LARGE},
        **_worker_state(member),
    )


@study_view(Role.ADMIN, methods=GET_POST)
def upload(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    found = uploads.find(member, upload_id)
    form = OptionsForm(request.POST if request.method == "POST" else None, found)
    if form.is_valid():
        with shown_on(form):
            uploads.check_again(member, upload_id, form.options())
            return go_to(request, member, "upload", upload_id)
    return show(
        request,
        member,
        "data/upload.html",
        upload=found,
        preview=found.preview,
        form=form,
        added=_added(found),
        kept_days=uploads.KEPT_FOR.days,
        **_worker_state(member),
    )


@study_view(Role.ADMIN, methods=POST)
def start(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    uploads.start_import(member, upload_id)
    return go_to(request, member, "upload", upload_id)


@study_view(Role.ADMIN, methods=POST)
def discard(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    uploads.discard(member, upload_id)
    messages.success(request, "The files are deleted. Nothing was imported.")
    return go_to(request, member, "uploads")


@study_view(Role.ADMIN, methods=POST)
def tag(request: HttpRequest, member: Member) -> HttpResponse:
    tagging.tag_now(member)
    return go_to(request, member, "uploads")


def _added(upload: Upload) -> str:
    return merging.describe(upload.imported.counts) if upload.imported else ""


def _worker_state(member: Member) -> dict[str, Any]:
    return {
        "no_worker": jobs.SLOW in jobs.unattended_queues(),
        "untagged": tagging.untagged(member.study).count(),
        "tag_job": tagging.latest_job(member.study),
    }


urlpatterns = [
    path("data/import/", index, name="uploads"),
    path("data/import/tag/", tag, name="tag-reviews"),
    path("data/import/<int:upload_id>/", upload, name="upload"),
    path("data/import/<int:upload_id>/start/", start, name="start-import"),
    path("data/import/<int:upload_id>/discard/", discard, name="discard-upload"),
]
