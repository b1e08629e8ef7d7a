"""Signing in, and choosing or creating a study."""

import functools
from collections.abc import Callable
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView, LogoutView, redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_safe

from annotation.domain import access, first_run, studies
from annotation.domain.errors import RuleError
from annotation.models import Member, Role, Study, User
from annotation.web import errors, navigation
from annotation.web.pages import GET_POST, View, study_view
from annotation.web.refusals import shown_on


class StudyForm(forms.Form):
    name = forms.CharField(max_length=200, widget=forms.TextInput({"autofocus": True}))


def site_view(view: View) -> View:
    """A form outside any study, open to anyone. A refusal becomes a page."""

    @functools.wraps(view)
    @require_http_methods(list(GET_POST))
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except RuleError as error:
            return errors.problem(request, errors.status_of(error), str(error))

    return guarded


def signed_in(view: Callable[[HttpRequest, User], HttpResponse]) -> View:
    """Like `site_view`, for a `view(request, user)` that needs an account."""

    @functools.wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        if not isinstance(request.user, User):
            return redirect_to_login(request.get_full_path())
        return view(request, request.user)

    return site_view(guarded)


def provider(request: HttpRequest) -> dict[str, str]:
    """Give every template the name of the single sign-on provider, if there is one."""
    return {"provider": settings.OIDC.get("name", "")}


@login_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    own = list(access.studies_of(request.user))
    if len(own) == 1 and not request.user.is_superuser:
        return redirect("study", own[0].slug)
    return render(request, "site/studies.html", {"studies": own})


@signed_in
def new_study(request: HttpRequest, user: User) -> HttpResponse:
    studies.require_site_admin(user)
    form = StudyForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with shown_on(form):
            member = studies.start_study(user, form.cleaned_data["name"])
            return redirect("checklist", member.study.slug)
    return render(request, "site/new_study.html", {"form": form, "defaults": Study()})


@study_view(*Role)
def study(request: HttpRequest, member: Member) -> HttpResponse:
    if member.is_admin and not member.study.pairs.exists():
        return redirect("checklist", member.study.slug)
    return redirect(navigation.for_member(member).sections[0].url)


_sign_in = LoginView.as_view(
    template_name="site/sign_in.html", extra_context={"needs_set_up": first_run.is_needed}
)

site_urlpatterns = [
    path("", home, name="home"),
    path("sign-in/", _sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("new-study/", new_study, name="new-study"),
    path("studies/<slug:slug>/", study, name="study"),
]
