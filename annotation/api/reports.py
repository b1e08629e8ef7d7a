"""Editors' reports: reviews in, contradictions out."""

from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as fields
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import report_shapes as shapes
from annotation.api.base import Endpoint, nothing, operation
from annotation.api.conventions import Pages
from annotation.api.data import require_size
from annotation.domain import uploads
from annotation.domain.reports import (
    deleting,
    downloading,
    marking,
    progress,
    submitting,
    triage,
    uploading,
    visibility,
)
from annotation.models.reports import ReportUpload
from corpus import records


class ForEditors(Endpoint):
    roles = visibility.ROLES

    def upload(self, upload: ReportUpload, status: int = 200) -> Response:
        so_far = progress.measure(self.member, upload=upload.pk)
        if not so_far.busy:
            upload = visibility.find_upload(self.member, upload.pk)
        found = {"upload": upload, "progress": so_far}
        return Response(shapes.ReportUploadSerializer(found).data, status)


class Reports(ForEditors):
    parser_classes = [JSONParser]

    @operation("list_reports", shapes.ReportSerializer(many=True), query=shapes.FiltersSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Papers, ranked by how much their reviewers disagree."""
        papers = triage.ranked(self.member, triage.Filters(**self.query(shapes.FiltersSerializer)))
        pages = Pages()
        found = triage.reports_on(self.member, pages.paginate_queryset(papers, request) or [])
        return pages.get_paginated_response(shapes.ReportSerializer(found, many=True).data)

    @operation("detect", shapes.AcceptedSerializer, takes=shapes.SubmissionSerializer, status=202)
    def post(self, request: Request, slug: str) -> Response:
        """Ask for reports on papers. An id that the venue already has brings revised reviews."""
        given = self.body(shapes.SubmissionSerializer)
        papers = [_paper(each) for each in given["papers"]]
        made = submitting.submit_papers(self.member, papers, venue=given["venue"])
        accepted = submitting.papers_in(made, [paper.id for paper in papers])
        return Response(
            shapes.AcceptedSerializer({"upload": made.pk, "papers": accepted}).data, 202
        )


class OneReport(ForEditors):
    @operation("read_report", shapes.ReportSerializer)
    def get(self, request: Request, slug: str, report_id: int) -> Response:
        """Poll this until its state is no longer `waiting`."""
        return Response(shapes.ReportSerializer(triage.report_on(self.member, report_id)).data)

    @operation("delete_report")
    def delete(self, request: Request, slug: str, report_id: int) -> Response:
        """Delete a paper's reviews, findings and marks. Editors delete only what they added."""
        deleting.delete_paper(self.member, report_id)
        return nothing()


class OneFinding(ForEditors):
    @operation("mark_finding", shapes.FindingSerializer, takes=shapes.MarkSerializer)
    def patch(self, request: Request, slug: str, finding_id: int) -> Response:
        """Confirm or dismiss a finding, or mark it discussed or resolved."""
        row = marking.mark(self.member, finding_id, **self.body(shapes.MarkSerializer))
        return Response(shapes.FindingSerializer(row).data)


class DownloadSerializer(shapes.FiltersSerializer):
    format = fields.ChoiceField(list(downloading.MEDIA_TYPES), default="jsonl")


class Download(ForEditors):
    @extend_schema(
        operation_id="download_reports",
        summary="Download reports",
        parameters=[DownloadSerializer],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The reports as `detect` writes them, without dismissed findings."""
        given = self.query(DownloadSerializer)
        kind = given.pop("format")
        chunks = downloading.download(self.member, format=kind, filters=triage.Filters(**given))
        media_type = f"{downloading.MEDIA_TYPES[kind]}; charset=utf-8"
        return StreamingHttpResponse(chunks, content_type=media_type)


class Uploads(ForEditors):
    parser_classes = [MultiPartParser]

    @operation(
        "upload_venue", shapes.ReportUploadSerializer, takes=shapes.VenueFilesSerializer, status=202
    )
    def post(self, request: Request, slug: str) -> Response:
        """Ask for reports on files of any review format."""
        require_size(request)
        given = self.body(shapes.VenueFilesSerializer)
        options = uploads.Options(encoding=given["encoding"])
        made = uploading.receive(self.member, given["files"], venue=given["venue"], options=options)
        return self.upload(made, 202)


class OneUpload(ForEditors):
    parser_classes = [JSONParser]

    @operation("read_venue_upload", shapes.ReportUploadSerializer)
    def get(self, request: Request, slug: str, upload_id: int) -> Response:
        """Poll this until it is no longer `busy`."""
        return self.upload(visibility.find_upload(self.member, upload_id))

    @operation(
        "read_venue_again",
        shapes.ReportUploadSerializer,
        takes=shapes.ColumnsSerializer,
        status=202,
    )
    def put(self, request: Request, slug: str, upload_id: int) -> Response:
        """Read refused files with another encoding, or a mapping of their columns."""
        options = uploads.Options(**self.body(shapes.ColumnsSerializer))
        return self.upload(uploading.read_again(self.member, upload_id, options), 202)

    @operation("discard_venue_upload")
    def delete(self, request: Request, slug: str, upload_id: int) -> Response:
        """Delete an upload's files. Papers that were read from them stay."""
        uploading.discard(self.member, upload_id)
        return nothing()


def _paper(given: dict[str, Any]) -> records.Paper:
    reviews = tuple(records.Review(**review) for review in given["reviews"])
    return records.Paper(given["id"], reviews, title=given["title"])


urlpatterns = [
    path("reports/", Reports.as_view(), name="reports"),
    path("reports/<int:report_id>/", OneReport.as_view(), name="report"),
    path("reports/findings/<int:finding_id>/", OneFinding.as_view(), name="finding"),
    path("reports/download/", Download.as_view(), name="download-reports"),
    path("reports/uploads/", Uploads.as_view(), name="report-uploads"),
    path("reports/uploads/<int:upload_id>/", OneUpload.as_view(), name="report-upload"),
]
