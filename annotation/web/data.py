"""Getting the dataset out."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import path, reverse

from annotation.domain import exporting, progress
from annotation.domain.batches import in_batches
from annotation.models import Member, Role
from annotation.web.pages import download, show, study_view

_LINES_PER_CHUNK = 200
_NAMES = {"csv": "CSV", "jsonl": "JSONL", "xlsx": "xlsx", "parquet": "Parquet"}


def _route(content: exporting.Content, file_format: exporting.Format) -> str:
    return f"export-{file_format}" if content == "labels" else f"export-{content}-{file_format}"


@study_view(Role.ADMIN)
def data(request: HttpRequest, member: Member) -> HttpResponse:
    installed = exporting.installed_formats()
    links = {
        content: [
            (_NAMES[name], reverse(_route(content, name), args=[member.study.slug]))
            for name in exporting.formats_for(content)
            if name in installed
        ]
        for content in exporting.CONTENTS
    }
    return show(
        request,
        member,
        "data/page.html",
        progress=progress.measure(member.study),
        links=links,
        has_parquet="parquet" in installed,
        bars=member.bars.count(),
    )


@study_view(Role.ADMIN)
def export(
    request: HttpRequest, member: Member, content: exporting.Content, file_format: exporting.Format
) -> StreamingHttpResponse:
    chunks = exporting.export(member, file_format, content=content)
    if file_format in ("csv", "jsonl"):
        # The server makes a system call for each chunk.
        chunks = ("".join(map(str, lines)) for lines in in_batches(chunks, _LINES_PER_CHUNK))
    stem = member.study.slug + ("" if content == "labels" else f"-{content}")
    response = download(chunks, f"{stem}.{file_format}", "")
    response["Content-Type"] = exporting.MEDIA_TYPES[file_format]
    return response


urlpatterns = [
    path("data/", data, name="data"),
    *(
        path(
            f"data/{content}.{name}",
            export,
            {"content": content, "file_format": name},
            name=_route(content, name),
        )
        for content in exporting.CONTENTS
        for name in exporting.formats_for(content)
    ),
]
