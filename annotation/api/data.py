"""Files in and out."""

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as fields
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, Shape, nothing, operation
from annotation.api.shapes import JobSerializer
from annotation.domain import exporting, uploads
from annotation.domain.errors import RuleError
from annotation.models.uploads import Upload


class ReadingSerializer(Shape):
    gold = fields.BooleanField(default=False, help_text="The final labels are gold.")
    encoding = fields.CharField(default="", allow_blank=True, max_length=40)
    keep_confidential = fields.BooleanField(default=False)


class MappingSerializer(ReadingSerializer):
    columns = fields.DictField(
        child=fields.ListField(child=fields.CharField(), min_length=1),
        required=False,
        help_text='Each field\'s columns, such as {"text": ["Strengths", "Weaknesses"]}.',
    )


class FilesSerializer(ReadingSerializer):
    files = fields.ListField(child=fields.FileField(), min_length=1)


class UploadSerializer(Shape):
    id = fields.IntegerField()
    state = fields.ChoiceField(Upload.State.values)
    problem = fields.CharField()
    job = JobSerializer(allow_null=True)
    created_at = fields.DateTimeField()


class PreviewSerializer(UploadSerializer):
    preview = fields.DictField(help_text="Formats, counts, a sample, warnings and columns.")
    added = fields.DictField(source="imported.counts", child=fields.IntegerField(), allow_null=True)


class ExportSerializer(Shape):
    content = fields.ChoiceField(list(exporting.CONTENTS), default="labels")
    format = fields.ChoiceField(exporting.FORMATS, required=False)


def require_size(request: Request) -> None:
    """Refuse by the header, before any of the body is read."""
    length = request.headers.get("Content-Length", "")
    if length.isdecimal() and int(length[:20]) > uploads.MAX_BYTES:
        raise RuleError(uploads.TOO_LARGE)


class Uploads(Endpoint):
    parser_classes = [MultiPartParser]

    @operation("list_uploads", UploadSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Uploads, latest first."""
        return self.page(uploads.listed(self.member), UploadSerializer)

    @operation("upload_files", PreviewSerializer, takes=FilesSerializer, status=202)
    def post(self, request: Request, slug: str) -> Response:
        """Send files of any known format. The worker previews them, and stores nothing yet."""
        require_size(request)
        given = self.body(FilesSerializer)
        upload = uploads.receive(self.member, given.pop("files"), uploads.Options(**given))
        return Response(PreviewSerializer(upload).data, 202)


class OneUpload(Endpoint):
    parser_classes = [JSONParser]

    @operation("read_upload", PreviewSerializer)
    def get(self, request: Request, slug: str, upload_id: int) -> Response:
        """Poll this until its state is `ready`, `refused` or `imported`."""
        return Response(PreviewSerializer(uploads.find(self.member, upload_id)).data)

    @operation("check_upload_again", UploadSerializer, takes=MappingSerializer, status=202)
    def put(self, request: Request, slug: str, upload_id: int) -> Response:
        """Preview the same files with other options, or a mapping of their columns."""
        options = uploads.Options(**self.body(MappingSerializer))
        upload = uploads.check_again(self.member, upload_id, options)
        return Response(UploadSerializer(upload).data, 202)

    @operation("discard_upload")
    def delete(self, request: Request, slug: str, upload_id: int) -> Response:
        """Delete files that have not been imported."""
        uploads.discard(self.member, upload_id)
        return nothing()


class Ingest(Endpoint):
    @operation("import_upload", UploadSerializer, status=202)
    def post(self, request: Request, slug: str, upload_id: int) -> Response:
        """Import what the preview showed."""
        return Response(UploadSerializer(uploads.start_import(self.member, upload_id)).data, 202)


class Export(Endpoint):
    @extend_schema(
        operation_id="export",
        summary="Export",
        parameters=[ExportSerializer],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """Stream the final labels, all pairs, the votes or the papers, as they stand now."""
        given = self.query(ExportSerializer)
        file_format = given.get("format") or exporting.formats_for(given["content"])[0]
        chunks = exporting.export(self.member, file_format, content=given["content"])
        return StreamingHttpResponse(chunks, content_type=exporting.MEDIA_TYPES[file_format])


urlpatterns = [
    path("uploads/", Uploads.as_view(), name="uploads"),
    path("uploads/<int:upload_id>/", OneUpload.as_view(), name="upload"),
    path("uploads/<int:upload_id>/import/", Ingest.as_view(), name="import"),
    path("export/", Export.as_view(), name="export"),
]
