"""The study's models and the worker's runs."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import jobs
from annotation.domain.learning import schedule
from annotation.models import Member, Role, TrainedModel
from annotation.web.pages import POST, go_to, paginate, show, study_view


@study_view(Role.ADMIN)
def models(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    return show(
        request,
        member,
        "learning/page.html",
        page=paginate(request, study.jobs.select_related("model").order_by("-id")),
        learner=study.trained_models.filter(kind=TrainedModel.Kind.FAST, in_use=True).first(),
        unattended=jobs.unattended_queues(),
    )


@study_view(Role.ADMIN, methods=POST)
def refit(request: HttpRequest, member: Member) -> HttpResponse:
    schedule.refit_now(member)
    return go_to(request, member, "models")


@study_view(Role.ADMIN, methods=POST)
def cancel(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    jobs.cancel(member, job_id)
    return go_to(request, member, "models")


urlpatterns = [
    path("models/", models, name="models"),
    path("models/refit/", refit, name="refit"),
    path("models/jobs/<int:job_id>/cancel/", cancel, name="cancel-job"),
]
