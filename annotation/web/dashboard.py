"""Agreement and progress."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import agreement, progress
from annotation.models import Member, Role
from annotation.web.pages import show, study_view


@study_view(Role.ADMIN, Role.EXPERT)
def dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    return show(
        request,
        member,
        "dashboard/page.html",
        agreement=agreement.measure(member.study),
        progress=progress.measure(member.study),
    )


urlpatterns = [path("dashboard/", dashboard, name="dashboard")]
