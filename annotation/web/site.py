"""Signing in, and choosing a study."""

from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation.domain import access
from annotation.models import Member, Role, User
from annotation.web import navigation
from annotation.web.pages import study_view


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", "text/plain")


@login_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    studies = list(access.studies_of(request.user))
    if len(studies) == 1 and not request.user.is_superuser:
        return redirect("study", studies[0].slug)
    return render(request, "site/studies.html", {"studies": studies})


@study_view(*Role)
def study(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect(navigation.for_member(member).sections[0].url)


site_urlpatterns = [
    path("", home, name="home"),
    path("healthz", healthz, name="healthz"),
    path("sign-in/", LoginView.as_view(template_name="site/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("studies/<slug:slug>/", study, name="study"),
]
