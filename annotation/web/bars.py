"""Barring a member from a paper, and stepping back from one."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import bars
from annotation.domain.queue import leases
from annotation.domain.training import rounds
from annotation.models import Member, Role
from annotation.web.pages import GET_POST, POST, go_to, show, study_view

_STEPPED_BACK = "You will see no more of that paper."


@study_view(Role.ADMIN, methods=POST)
def bar(request: HttpRequest, admin: Member, member_id: int, paper_id: int) -> HttpResponse:
    made = bars.bar(admin, member_id, paper_id, reason=request.POST.get("reason", ""))
    messages.success(request, f"{made.member.name} is barred from paper {made.paper.key}.")
    return go_to(request, admin, "member", member_id, keep_query=True)


@study_view(Role.ADMIN, methods=POST)
def unbar(request: HttpRequest, admin: Member, member_id: int, paper_id: int) -> HttpResponse:
    bars.unbar(admin, member_id, paper_id)
    messages.success(request, "The bar is lifted.")
    return go_to(request, admin, "member", member_id)


@study_view(Role.ANNOTATOR, methods=GET_POST)
def step_back(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    if request.method == "POST":
        bars.step_back(member, token, reason=request.POST.get("reason", ""))
        messages.success(request, _STEPPED_BACK)
        return go_to(request, member, "label")
    paper = leases.find_lease(member, token).pair.paper
    return show(request, member, "members/step_back.html", paper=paper, back="label")


@study_view(Role.ANNOTATOR, methods=GET_POST)
def step_back_in_training(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    if request.method == "POST":
        rounds.step_back(member, token, reason=request.POST.get("reason", ""))
        messages.success(request, _STEPPED_BACK)
        return go_to(request, member, "training-pair")
    paper = rounds.paper_of(member, token)
    return show(request, member, "members/step_back.html", paper=paper, back="training-pair")


@study_view(Role.EXPERT, Role.ADMIN, methods=GET_POST)
def step_back_from_paper(request: HttpRequest, member: Member, paper_id: int) -> HttpResponse:
    back = "conflicts" if member.is_expert else "study"
    if request.method == "POST":
        bars.step_back_from_paper(member, paper_id, reason=request.POST.get("reason", ""))
        messages.success(request, _STEPPED_BACK)
        return go_to(request, member, back)
    paper = bars.find_paper(member, paper_id)
    return show(request, member, "members/step_back.html", paper=paper, back=back)


urlpatterns = [
    path("members/<int:member_id>/bars/<int:paper_id>/", bar, name="bar"),
    path("members/<int:member_id>/bars/<int:paper_id>/lift/", unbar, name="unbar"),
    path("label/<uuid:token>/step-back/", step_back, name="step-back"),
    path("training/pair/<uuid:token>/step-back/", step_back_in_training, name="training-step-back"),
    path("papers/<int:paper_id>/step-back/", step_back_from_paper, name="step-back-paper"),
]
