"""Members and invitations."""

from django.db import transaction
from django.urls import path, reverse
from rest_framework import serializers as fields
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import shapes
from annotation.api.base import Endpoint, Shape, operation
from annotation.domain import invitations, members
from annotation.domain.quality import standing
from annotation.models import Member, Role


class MemberSerializer(Shape):
    id = fields.IntegerField(read_only=True)
    name = fields.CharField(read_only=True)
    qualification = fields.ChoiceField(Member.Qualification.values, read_only=True)
    roles = fields.ListField(child=fields.ChoiceField(Role.values))
    active = fields.BooleanField()
    paused = fields.BooleanField()
    hourly_rate = fields.DecimalField(12, 2, allow_null=True, help_text="Null for the study's.")


class InvitationSerializer(Shape):
    roles = fields.ListField(child=fields.ChoiceField(Role.values), min_length=1)
    note = shapes.note()
    days = fields.IntegerField(
        default=invitations.DEFAULT_DAYS, min_value=1, max_value=invitations.MOST_DAYS
    )
    link = fields.CharField(read_only=True)


class Members(Endpoint):
    @operation("list_members", MemberSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Everyone in the study, those known only from imported votes included."""
        return self.page(members.listed(self.member), MemberSerializer)


class OneMember(Endpoint):
    @operation("read_member", MemberSerializer)
    def get(self, request: Request, slug: str, member_id: int) -> Response:
        """One member."""
        return Response(MemberSerializer(members.find(self.member, member_id)).data)

    @operation("change_member", MemberSerializer, takes=MemberSerializer)
    def patch(self, request: Request, slug: str, member_id: int) -> Response:
        """Change what is given, all or none. Deactivating a member keeps their work."""
        given, admin = self.body(MemberSerializer, partial=True), self.member
        with transaction.atomic():
            if "roles" in given:
                members.set_roles(admin, member_id, given["roles"])
            if "hourly_rate" in given:
                members.set_rate(admin, member_id, given["hourly_rate"])
            if "active" in given:
                members.set_active(admin, member_id, active=given["active"])
            if "paused" in given:
                standing.set_paused(admin, member_id, paused=given["paused"])
        return self.get(request, slug, member_id)


class Waiver(Endpoint):
    @operation("waive_training", MemberSerializer)
    def post(self, request: Request, slug: str, member_id: int) -> Response:
        """Let an annotator label without passing the training rounds."""
        return Response(MemberSerializer(standing.waive_training(self.member, member_id)).data)


class Invitations(Endpoint):
    @operation("invite", InvitationSerializer, takes=InvitationSerializer, status=201)
    def post(self, request: Request, slug: str) -> Response:
        """Make a single-use link, which cannot be read again."""
        given = self.body(InvitationSerializer)
        token = invitations.invite(self.member, **given)
        link = request.build_absolute_uri(reverse("join", args=[token]))
        return Response(InvitationSerializer(given | {"link": link}).data, 201)


urlpatterns = [
    path("members/", Members.as_view(), name="members"),
    path("members/<int:member_id>/", OneMember.as_view(), name="member"),
    path("members/<int:member_id>/waive-training/", Waiver.as_view(), name="waive-training"),
    path("invitations/", Invitations.as_view(), name="invitations"),
]
