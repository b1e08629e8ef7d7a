"""The experts' second looks at final labels that the model doubts."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import jobs
from annotation.domain.learning import doubts
from annotation.models import Member, Role
from annotation.web.pages import POST, go_to, paginate, show, study_view


@study_view(Role.EXPERT, work=True)
def offered(request: HttpRequest, member: Member) -> HttpResponse:
    found = doubts.offered(member).select_related("pair__paper", "pair__first", "pair__second")
    page = paginate(request, found, size=10)
    doubts.reveal(member, page)
    return show(
        request,
        member,
        "learning/doubts.html",
        page=page,
        assessment=doubts.latest_assessment(member),
        unattended=jobs.KINDS["assess"].queue in jobs.unattended_queues(),
    )


@study_view(Role.EXPERT, methods=POST)
def keep(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    doubts.keep(member, pair_id)
    messages.success(request, "Kept. That label will not be offered again.")
    return go_to(request, member, "doubts", keep_query=True)


@study_view(Role.EXPERT, methods=POST)
def reopen(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    doubts.reopen(member, pair_id)
    messages.success(request, "Reopened. The pair now waits among the conflicts.")
    return go_to(request, member, "doubts", keep_query=True)


@study_view(Role.EXPERT, methods=POST)
def look_again(request: HttpRequest, member: Member) -> HttpResponse:
    doubts.look_again(member)
    return go_to(request, member, "doubts")


urlpatterns = [
    path("second-looks/", offered, name="doubts"),
    path("second-looks/check/", look_again, name="check-labels"),
    path("second-looks/<int:pair_id>/keep/", keep, name="keep-doubted"),
    path("second-looks/<int:pair_id>/reopen/", reopen, name="reopen-doubted"),
]
