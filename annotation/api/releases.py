"""Frozen versions of the dataset."""

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as fields
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, Shape, operation
from annotation.api.shapes import JobSerializer
from annotation.domain.releases import freezing, shelf


class ReleaseSerializer(Shape):
    name = fields.CharField(max_length=64)
    created_at = fields.DateTimeField(read_only=True)
    size = fields.IntegerField(read_only=True)
    sha256 = fields.CharField(read_only=True)
    manifest = fields.DictField(read_only=True)


class Releases(Endpoint):
    @operation("list_releases", ReleaseSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Releases, latest first."""
        return self.page(shelf.listed(self.member), ReleaseSerializer)

    @operation("freeze_release", JobSerializer, takes=ReleaseSerializer, status=202)
    def post(self, request: Request, slug: str) -> Response:
        """Ask the worker to freeze the study as it stands."""
        job = freezing.request(self.member, self.body(ReleaseSerializer)["name"])
        return Response(JobSerializer(job).data, 202)


class OneRelease(Endpoint):
    @operation("read_release", ReleaseSerializer)
    def get(self, request: Request, slug: str, name: str) -> Response:
        """A release's checksum and manifest."""
        return Response(ReleaseSerializer(shelf.find(self.member, name)).data)


class Download(Endpoint):
    @extend_schema(
        operation_id="download_release",
        summary="Download release",
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, name: str) -> FileResponse:
        """The zip, the same to the byte each time."""
        file = shelf.download(self.member, name)
        return FileResponse(file, as_attachment=True, filename=f"{slug}-{name}.zip")


urlpatterns = [
    path("releases/", Releases.as_view(), name="releases"),
    path("releases/<str:name>/", OneRelease.as_view(), name="release"),
    path("releases/<str:name>/download/", Download.as_view(), name="download-release"),
]
