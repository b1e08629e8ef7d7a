"""The annotator's loop. No reply here holds a prediction, another's label or a pair's id."""

from uuid import UUID

from django.urls import path
from rest_framework import serializers as fields
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import shapes
from annotation.api.base import Endpoint, Shape, nothing, operation
from annotation.domain import guidelines, labelling, reading
from annotation.domain.answers import Answer
from annotation.domain.queue import leases
from annotation.models import Role


class LeaseSerializer(Shape):
    token = fields.UUIDField(source="lease.token")
    expires_at = fields.DateTimeField(source="lease.expires_at")
    pair = shapes.CommentsSerializer(source="lease.pair")
    paper = shapes.PaperSerializer(source="lease.pair.paper")
    reviews = shapes.ReviewSerializer(many=True)
    guidelines_version = fields.IntegerField()


class HistorySerializer(Shape):
    token = fields.UUIDField()
    state = fields.CharField(help_text="answered or skipped")
    locked = fields.BooleanField()
    pair = shapes.CommentsSerializer()
    labels = shapes.LabelSerializer(source="pair.own_labels", many=True)


class Annotating(Endpoint):
    roles = (Role.ANNOTATOR,)


class Next(Annotating):
    @operation("next_pair", LeaseSerializer, or_nothing=True)
    def post(self, request: Request, slug: str) -> Response:
        """Lease your next pair, or renew the one that you hold. 204 if there is none."""
        lease = leases.next_lease(self.member)
        if lease is None:
            return nothing()
        served = {
            "lease": lease,
            "reviews": reading.sides(lease.pair),
            "guidelines_version": guidelines.current(self.member.study).version,
        }
        return Response(LeaseSerializer(served).data)


class History(Annotating):
    @operation("list_history", HistorySerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Your labels and skips, latest first, with every revision."""
        return self.page(labelling.history(self.member), HistorySerializer)


class OwnLabel(Annotating):
    @operation("label_pair", shapes.LabelSerializer, takes=shapes.LabelSerializer)
    def put(self, request: Request, slug: str, token: UUID) -> Response:
        """Give or revise your label. Sending the same one again changes nothing."""
        given = self.body(shapes.LabelSerializer)
        answer = Answer(given["value"], given["severity"], given["basis"])
        return Response(shapes.LabelSerializer(labelling.submit(self.member, token, answer)).data)

    @operation("undo_label")
    def delete(self, request: Request, slug: str, token: UUID) -> Response:
        """Take back a label or a skip. Its pair is then your next one."""
        labelling.undo(self.member, token)
        return nothing()


class Skip(Annotating):
    @operation("skip_pair")
    def post(self, request: Request, slug: str, token: UUID) -> Response:
        """Leave the pair to others."""
        leases.skip(self.member, token)
        return nothing()


urlpatterns = [
    path("leases/", History.as_view(), name="leases"),
    path("leases/next/", Next.as_view(), name="next-pair"),
    path("leases/<uuid:token>/label/", OwnLabel.as_view(), name="label"),
    path("leases/<uuid:token>/skip/", Skip.as_view(), name="skip"),
]
