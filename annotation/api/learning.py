"""Jobs and models."""

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers as fields
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, Shape, nothing, operation
from annotation.api.shapes import JobSerializer
from annotation.domain import jobs
from annotation.domain.learning import choosing, recipes, schedule
from annotation.models import TrainedModel

Kind = TrainedModel.Kind


class NewJobSerializer(Shape):
    kind = fields.ChoiceField(["refit", *recipes.PRESETS])
    preset = fields.CharField(required=False, max_length=40)
    epochs = fields.IntegerField(required=False, min_value=1, max_value=recipes.MOST_EPOCHS)
    base = fields.CharField(required=False, max_length=500, help_text="Site administrators only.")


class TrainedModelSerializer(Shape):
    id = fields.IntegerField()
    kind = fields.ChoiceField(Kind.values)
    base = fields.CharField()
    device = fields.CharField()
    trained_on = fields.IntegerField()
    scores = fields.DictField(help_text="On the validation papers.")
    in_use = fields.BooleanField()
    verdict = fields.CharField(help_text="Why it did or did not take over.")
    created_at = fields.DateTimeField()


class KindSerializer(Shape):
    kind = fields.ChoiceField(Kind.values)


class PinSerializer(KindSerializer):
    model = fields.IntegerField(allow_null=True, help_text="Null for the starter.")


class Jobs(Endpoint):
    @operation("list_jobs", JobSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Background work, latest first."""
        return self.page(self.member.study.jobs.order_by("-id"), JobSerializer)

    @operation("request_job", JobSerializer, takes=NewJobSerializer, status=202)
    def post(self, request: Request, slug: str) -> Response:
        """Refit the fast learner, or train a classifier or a tagger."""
        given = self.body(NewJobSerializer)
        refit = given["kind"] == "refit"
        job = schedule.refit_now(self.member) if refit else recipes.train(self.member, **given)
        return Response(JobSerializer(job).data, 202)


class OneJob(Endpoint):
    @operation("read_job", JobSerializer)
    def get(self, request: Request, slug: str, job_id: int) -> Response:
        """A job's progress, or how it ended."""
        return Response(JobSerializer(get_object_or_404(self.member.study.jobs, pk=job_id)).data)


class Cancel(Endpoint):
    @operation("cancel_job", JobSerializer)
    def post(self, request: Request, slug: str, job_id: int) -> Response:
        """Stop a job, unless it has already ended."""
        jobs.cancel(self.member, job_id)
        return Response(JobSerializer(get_object_or_404(self.member.study.jobs, pk=job_id)).data)


class Models(Endpoint):
    @operation("list_models", TrainedModelSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The study's trained models, latest first."""
        return self.page(self.member.study.trained_models.order_by("-id"), TrainedModelSerializer)


class Pin(Endpoint):
    @operation("pin_model", takes=PinSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Use this model until it is unpinned. To roll back, pin an earlier one."""
        given = self.body(PinSerializer)
        choosing.pin(self.member, Kind(given["kind"]), given["model"])
        return nothing()

    @operation("unpin_model", query=KindSerializer)
    def delete(self, request: Request, slug: str) -> Response:
        """Let new models of this kind take over again."""
        choosing.unpin(self.member, Kind(self.query(KindSerializer)["kind"]))
        return nothing()


urlpatterns = [
    path("jobs/", Jobs.as_view(), name="jobs"),
    path("jobs/<int:job_id>/", OneJob.as_view(), name="job"),
    path("jobs/<int:job_id>/cancel/", Cancel.as_view(), name="cancel-job"),
    path("models/", Models.as_view(), name="models"),
    path("models/pin/", Pin.as_view(), name="pin"),
]
