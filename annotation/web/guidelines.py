"""The guidelines, in full."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import guidelines
from annotation.models import Member, Role
from annotation.web.pages import show, study_view


@study_view(*Role)
def read(request: HttpRequest, member: Member) -> HttpResponse:
    return show(
        request, member, "guidelines/page.html", guidelines=guidelines.current(member.study)
    )


urlpatterns = [path("guidelines/", read, name="guidelines")]
