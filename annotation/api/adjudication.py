"""Pairs with their labels, and experts' decisions. Reading a pair's labels reveals it."""

from django.urls import path
from rest_framework import serializers as fields
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import shapes
from annotation.api.base import Endpoint, Shape, nothing, operation
from annotation.domain import access, adjudication, browsing, reading
from annotation.domain.answers import Answer
from annotation.models import Decision, Member, Pair, Role
from corpus.records import ASPECTS


class VoteSerializer(shapes.LabelSerializer):
    annotator = fields.CharField(source="member.name")
    counted = fields.BooleanField()
    voided = fields.BooleanField()


class DecisionSerializer(Shape):
    value = fields.ChoiceField(Decision.Outcome.values, help_text="`con` marks a reopening.")
    severity = shapes.severity()
    reason = shapes.note()
    current = fields.BooleanField(read_only=True)
    created_at = fields.DateTimeField(read_only=True)


class PairSerializer(shapes.CommentsSerializer):
    id = fields.IntegerField()
    state = fields.ChoiceField(Pair.State.values)
    label = fields.CharField()  # type: ignore[assignment]
    severity = shapes.severity()
    provenance = fields.CharField()


class ListedPairSerializer(PairSerializer):
    votes = VoteSerializer(source="shown_labels", many=True)


class DossierSerializer(Shape):
    pair = PairSerializer(source="dossier.pair")
    paper = shapes.PaperSerializer(source="dossier.pair.paper")
    reviews = shapes.ReviewSerializer(many=True)
    votes = VoteSerializer(source="dossier.labels", many=True)
    decisions = DecisionSerializer(source="dossier.decisions", many=True)


class ByAspectSerializer(Shape):
    aspect = fields.ChoiceField(ASPECTS, required=False)
    annotator = fields.IntegerField(
        required=False, min_value=1, max_value=access.LARGEST_ID, help_text="A member's id."
    )


class ConflictFilterSerializer(ByAspectSerializer):
    cause = fields.ChoiceField(list(adjudication.CAUSES), required=False)


class PairFilterSerializer(ByAspectSerializer):
    text = fields.CharField(required=False, max_length=200)
    paper = fields.CharField(required=False, max_length=500)
    state = fields.ChoiceField(Pair.State.values, required=False)


def _dossier(member: Member, pair_id: int) -> Response:
    dossier = browsing.open_pair(member, pair_id)
    return Response(
        DossierSerializer({"dossier": dossier, "reviews": reading.sides(dossier.pair)}).data
    )


class Pairs(Endpoint):
    roles = (Role.EXPERT, Role.ADMIN)

    @operation("list_pairs", ListedPairSerializer(many=True), query=PairFilterSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Search the pairs. You are never served for labelling one that this has shown you."""
        pairs = browsing.search(self.member, browsing.Filters(**self.query(PairFilterSerializer)))
        return self.page(
            pairs.select_related("paper", "first", "second"),
            ListedPairSerializer,
            prepare=lambda page: browsing.with_labels(self.member, page),
        )


class OnePair(Endpoint):
    roles = (Role.EXPERT, Role.ADMIN)

    @operation("read_pair", DossierSerializer)
    def get(self, request: Request, slug: str, pair_id: int) -> Response:
        """A pair in its reviews, with every revision of its labels and decisions."""
        return _dossier(self.member, pair_id)


class Reopen(Endpoint):
    roles = (Role.EXPERT, Role.ADMIN)

    @operation("reopen_pair")
    def post(self, request: Request, slug: str, pair_id: int) -> Response:
        """Send a settled or excluded pair back to the experts."""
        adjudication.reopen(self.member, pair_id)
        return nothing()


class Conflicts(Endpoint):
    roles = (Role.EXPERT,)

    @operation("list_conflicts", ListedPairSerializer(many=True), query=ConflictFilterSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The pairs that wait for a decision from you."""
        filters = adjudication.Filters(**self.query(ConflictFilterSerializer))
        return self.page(
            adjudication.waiting(self.member, filters).select_related("paper", "first", "second"),
            ListedPairSerializer,
            prepare=lambda page: browsing.with_labels(self.member, page),
        )


class NextConflict(Endpoint):
    roles = (Role.EXPERT,)

    @operation("next_conflict", DossierSerializer, query=ConflictFilterSerializer, or_nothing=True)
    def post(self, request: Request, slug: str) -> Response:
        """Hold the next waiting pair, so that no other expert gets it. 204 if there is none."""
        filters = adjudication.Filters(**self.query(ConflictFilterSerializer))
        pair = adjudication.claim_next(self.member, filters)
        return _dossier(self.member, pair.pk) if pair else nothing()


class Decide(Endpoint):
    roles = (Role.EXPERT,)

    @operation("decide_pair", DecisionSerializer, takes=DecisionSerializer)
    def put(self, request: Request, slug: str, pair_id: int) -> Response:
        """Decide `c` or `n`, or exclude the pair. Sending the same again changes nothing."""
        answer = Answer(**self.body(DecisionSerializer))
        return Response(DecisionSerializer(adjudication.decide(self.member, pair_id, answer)).data)


urlpatterns = [
    path("pairs/", Pairs.as_view(), name="pairs"),
    path("pairs/<int:pair_id>/", OnePair.as_view(), name="pair"),
    path("pairs/<int:pair_id>/decision/", Decide.as_view(), name="decision"),
    path("pairs/<int:pair_id>/reopen/", Reopen.as_view(), name="reopen"),
    path("conflicts/", Conflicts.as_view(), name="conflicts"),
    path("conflicts/next/", NextConflict.as_view(), name="next-conflict"),
]
