"""Getting the dataset out."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import path

from annotation.domain import exporting, progress
from annotation.models import Member, Role
from annotation.web.pages import download, show, study_view

_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}


@study_view(Role.ADMIN)
def data(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, member, "data/page.html", progress=progress.measure(member.study))


@study_view(Role.ADMIN)
def export(
    request: HttpRequest, member: Member, file_format: exporting.Format
) -> StreamingHttpResponse:
    name = f"{member.study.slug}.{file_format}"
    return download(exporting.export(member, file_format), name, _TYPES[file_format])


urlpatterns = [
    path("data/", data, name="data"),
    *(
        path(f"data/labels.{name}", export, {"file_format": name}, name=f"export-{name}")
        for name in exporting.FORMATS
    ),
]
