"""Agreement, progress and hours."""

from django.urls import path
from rest_framework import serializers as fields
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, Shape, operation
from annotation.domain import agreement, progress, timesheets
from annotation.models import Role


class CoupleSerializer(Shape):
    first = fields.CharField()
    second = fields.CharField()
    n = fields.IntegerField(source="kappa.n")
    kappa = fields.FloatField(source="kappa.value", allow_null=True)
    low = fields.FloatField(source="kappa.low", allow_null=True)
    high = fields.FloatField(source="kappa.high", allow_null=True)
    reason = fields.CharField(source="kappa.reason", help_text="Why a figure is null.")


class AgreementSerializer(Shape):
    mean_kappa = fields.FloatField(source="mean.value", allow_null=True)
    annotators = CoupleSerializer(source="couples", many=True)


class CountsSerializer(Shape):
    pairs = fields.IntegerField()
    c = fields.IntegerField()
    n = fields.IntegerField()
    conflict = fields.IntegerField()
    open = fields.IntegerField()
    excluded = fields.IntegerField()
    labels = fields.IntegerField()
    needed = fields.IntegerField()


class ProgressSerializer(Shape):
    papers = fields.IntegerField()
    reviews = fields.IntegerField()
    review_pairs = fields.IntegerField()
    automatic = fields.IntegerField()
    total = CountsSerializer()
    by_aspect = fields.DictField(child=CountsSerializer())


class PeriodSerializer(Shape):
    first = fields.DateField()
    last = fields.DateField()


class TimesheetLineSerializer(Shape):
    person = fields.CharField(source="name")
    day = fields.DateField()
    seconds = fields.IntegerField()
    hourly_rate = fields.DecimalField(12, 2)
    pay = fields.DecimalField(16, 2)
    currency = fields.CharField()


class Agreement(Endpoint):
    roles = (Role.EXPERT, Role.ADMIN)

    @operation("read_agreement", AgreementSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Cohen's kappa over C, N and CON for every two annotators, with a 95% interval."""
        return Response(AgreementSerializer(agreement.measure(self.member.study)).data)


class Progress(Endpoint):
    roles = (Role.EXPERT, Role.ADMIN)

    @operation("read_progress", ProgressSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Pairs by state and aspect."""
        return Response(ProgressSerializer(progress.measure(self.member.study)).data)


class Timesheets(Endpoint):
    @operation("list_timesheets", TimesheetLineSerializer(many=True), query=PeriodSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """A line for each person, day and rate, both ends of the period included."""
        period = timesheets.Period(**self.query(PeriodSerializer))
        return self.page(timesheets.lines(self.member, period), TimesheetLineSerializer)


urlpatterns = [
    path("agreement/", Agreement.as_view(), name="agreement"),
    path("progress/", Progress.as_view(), name="progress"),
    path("timesheets/", Timesheets.as_view(), name="timesheets"),
]
