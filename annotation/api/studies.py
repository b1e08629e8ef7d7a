"""Studies and their settings."""

from django.urls import path
from rest_framework import serializers as fields
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, Shape, operation
from annotation.domain import access, configuring, guidelines, studies
from annotation.models import Role, Study


class StudySerializer(Shape):
    slug = fields.SlugField(read_only=True)
    name = fields.CharField(max_length=200)
    created_at = fields.DateTimeField(read_only=True)


class MembershipSerializer(Shape):
    study = StudySerializer()
    name = fields.CharField()
    roles = fields.ListField(child=fields.ChoiceField(Role.values))


class SettingsSerializer(fields.ModelSerializer[Study]):
    class Meta:
        model = Study
        fields = list(configuring.SETTINGS)
        # The domain checks the name, since it knows which study is being renamed.
        extra_kwargs: dict[str, dict[str, object]] = {"name": {"validators": []}}


class GuidelinesSerializer(Shape):
    version = fields.IntegerField()
    text = fields.CharField()
    note = fields.CharField()


class Studies(Endpoint):
    @operation("list_studies", StudySerializer(many=True))
    def get(self, request: Request) -> Response:
        """The studies that you are in."""
        return self.page(access.studies_of(self.user), StudySerializer)

    @operation("create_study", StudySerializer, takes=StudySerializer, status=201)
    def post(self, request: Request) -> Response:
        """For site administrators."""
        studies.require_site_admin(self.user)
        member = studies.start_study(self.user, self.body(StudySerializer)["name"])
        return Response(StudySerializer(member.study).data, 201)


class Membership(Endpoint):
    roles = tuple(Role)

    @operation("read_study", MembershipSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The study, and your name and roles in it."""
        return Response(MembershipSerializer(self.member).data)


class Settings(Endpoint):
    @operation("read_settings", SettingsSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Every setting."""
        return Response(SettingsSerializer(self.member.study).data)

    @operation("change_settings", SettingsSerializer, takes=SettingsSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        """Change the settings that are given, all or none."""
        configuring.change_settings(self.member, self.body(SettingsSerializer, partial=True))
        return self.get(request, slug)


class Guidelines(Endpoint):
    roles = tuple(Role)

    @operation("read_guidelines", GuidelinesSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The current version, in Markdown."""
        return Response(GuidelinesSerializer(guidelines.current(self.member.study)).data)


urlpatterns = [
    path("studies/", Studies.as_view(), name="studies"),
    path("studies/<slug:slug>/", Membership.as_view(), name="study"),
    path("studies/<slug:slug>/settings/", Settings.as_view(), name="settings"),
    path("studies/<slug:slug>/guidelines/", Guidelines.as_view(), name="guidelines"),
]
