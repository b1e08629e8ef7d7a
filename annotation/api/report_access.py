"""Venues, who sees their reports, and what the study may take from them."""

from django.db import transaction
from django.urls import path
from rest_framework import serializers as fields
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, Shape, nothing, operation
from annotation.api.shapes import JobSerializer
from annotation.domain.reports import assigning, deleting, opting_in, teaching, visibility


class VenueSerializer(Shape):
    id = fields.IntegerField()
    name = fields.CharField()
    opted_in_at = fields.DateTimeField(allow_null=True)


class ConsentSerializer(Shape):
    given = fields.BooleanField()


class EditorSerializer(Shape):
    limited = fields.BooleanField(help_text="They see only assigned papers.")
    conflicts = fields.ListField(child=fields.CharField(), help_text="The ids of papers.")


class AssignmentsSerializer(Shape):
    papers = fields.ListField(child=fields.CharField(), help_text="The ids of papers.")


class Venues(Endpoint):
    roles = visibility.ROLES

    @operation("list_venues", VenueSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The venues in which you can see a paper or have an upload."""
        return self.page(visibility.venues_for(self.member), VenueSerializer)


class OneVenue(Endpoint):
    roles = visibility.ROLES

    @operation("delete_venue")
    def delete(self, request: Request, slug: str, venue_id: int) -> Response:
        """An admin deletes all of it, and an editor the papers that they added."""
        deleting.delete_venue(self.member, venue_id)
        return nothing()


class OptIn(Endpoint):
    @operation("opt_venue_in", JobSerializer, status=202)
    def post(self, request: Request, slug: str, venue_id: int) -> Response:
        """Copy the venue into the study, and so into its releases. This cannot be undone."""
        return Response(JobSerializer(opting_in.opt_in(self.member, venue_id)).data, 202)


class Consent(Endpoint):
    @operation("read_training_consent", ConsentSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Whether editors' verdicts train the classifier."""
        return Response({"given": teaching.has_consent(self.member.study)})

    @operation("set_training_consent", ConsentSerializer, takes=ConsentSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Let editors' verdicts train the classifier, or stop that."""
        teaching.set_consent(self.member, **self.body(ConsentSerializer))
        return self.get(request, slug)


class Editor(Endpoint):
    @operation("read_editor", EditorSerializer)
    def get(self, request: Request, slug: str, member_id: int) -> Response:
        """An editor's limit and conflicts of interest."""
        limited = visibility.is_limited(assigning.find_editor(self.member, member_id))
        keys = assigning.conflicts(self.member, member_id).values_list("key", flat=True)
        return Response({"limited": limited, "conflicts": list(keys)})

    @operation("change_editor", EditorSerializer, takes=EditorSerializer)
    def patch(self, request: Request, slug: str, member_id: int) -> Response:
        """Set the limit, or add conflicts. A conflict is lifted on the pages only."""
        given = self.body(EditorSerializer, partial=True)
        with transaction.atomic():
            if "limited" in given:
                assigning.set_limited(self.member, member_id, limited=given["limited"])
            if given.get("conflicts"):
                assigning.bar(self.member, member_id, given["conflicts"])
        return self.get(request, slug, member_id)


class Assignments(Endpoint):
    @operation("read_assignments", AssignmentsSerializer)
    def get(self, request: Request, slug: str, member_id: int, venue_id: int) -> Response:
        """An editor's papers in a venue."""
        venue = visibility.find_venue(self.member, venue_id)
        papers = assigning.assigned(self.member, member_id).filter(venue=venue)
        return Response({"papers": list(papers.values_list("key", flat=True))})

    @operation("assign_papers", AssignmentsSerializer, takes=AssignmentsSerializer)
    def put(self, request: Request, slug: str, member_id: int, venue_id: int) -> Response:
        """Replace them. Assigning any paper limits the editor."""
        keys = self.body(AssignmentsSerializer)["papers"]
        assigning.assign(self.member, member_id, venue_id, keys)
        return self.get(request, slug, member_id, venue_id)


_EDITOR = "reports/editors/<int:member_id>/"
urlpatterns = [
    path("reports/venues/", Venues.as_view(), name="venues"),
    path("reports/venues/<int:venue_id>/", OneVenue.as_view(), name="venue"),
    path("reports/venues/<int:venue_id>/opt-in/", OptIn.as_view(), name="opt-in"),
    path("reports/consent/", Consent.as_view(), name="training-consent"),
    path(_EDITOR, Editor.as_view(), name="editor"),
    path(f"{_EDITOR}venues/<int:venue_id>/", Assignments.as_view(), name="assignments"),
]
