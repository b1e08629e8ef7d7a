"""Getting an account by a link, and looking after it."""

from typing import Any

from django import forms
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation.domain import accounts, first_run, invitations, resets
from annotation.domain.errors import RuleError
from annotation.models import User
from annotation.web.refusals import shown_on
from annotation.web.site import signed_in, site_view


def _password(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, widget=widget, help_text=help_text)


class ZoneForm(forms.Form):
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in accounts.time_zones()],
        initial="UTC",
        help_text="Times are shown in this zone, and your working day is counted in it.",
    )


class PasswordForm(forms.Form):
    password = _password("New password", "new-password", "At least 8 characters.")
    again = _password("The password again", "new-password")

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if {"password", "again"} <= given.keys() and given["password"] != given["again"]:
            self.add_error("again", "The two passwords differ.")
        return given


class ChangePasswordForm(PasswordForm):
    old = _password("Current password", "current-password")
    field_order = ("old",)


class NewcomerForm(ZoneForm, PasswordForm):
    username = forms.CharField(
        max_length=150,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
        help_text="Letters, digits and @ . + - _ only.",
    )
    field_order = ("username", "password", "again", "time_zone")

    def newcomer(self) -> accounts.Newcomer:
        given = self.cleaned_data
        return accounts.Newcomer(given["username"], given["password"], given["time_zone"])


@site_view
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    first_run.check_link(token)
    form = _joining_form(request)
    if form.is_valid():
        with shown_on(form):
            sign_in(request, first_run.set_up(token, _person(request, form)))
            return redirect("home")
    return render(request, "site/set_up.html", {"form": form})


@site_view
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.find(token)
    form = _joining_form(request)
    if form.is_valid():
        with shown_on(form):
            member = invitations.accept(token, _person(request, form))
            assert member.user
            sign_in(request, member.user)
            return redirect("study", member.study.slug)
    return render(request, "site/join.html", {"form": form, "invitation": invitation})


@site_view
def reset(request: HttpRequest, token: str) -> HttpResponse:
    owner = resets.find(token).user
    form = PasswordForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with shown_on(form):
            sign_in(request, resets.use(token, form.cleaned_data["password"]))
            return redirect("home")
    return render(request, "site/reset.html", {"form": form, "owner": owner})


@signed_in
def account(request: HttpRequest, user: User) -> HttpResponse:
    sent = request.POST.get("form")
    zone = ZoneForm(request.POST if sent == "zone" else None, initial={"time_zone": user.time_zone})
    password = ChangePasswordForm(request.POST if sent == "password" else None)
    if zone.is_valid():
        accounts.set_time_zone(user, zone.cleaned_data["time_zone"])
        messages.success(request, "Your time zone is saved.")
        return redirect("account")
    if password.is_valid():
        with shown_on(password):
            given = password.cleaned_data
            if not knows_password(request, given["old"]):
                raise RuleError("That is not your current password.")
            accounts.replace_password(user, given["password"])
            auth.update_session_auth_hash(request, user)
            ended = "Other browsers are signed out, and any API tokens are revoked."
            messages.success(request, f"Your password is changed. {ended}")
            return redirect("account")
    return render(request, "site/account.html", {"zone": zone, "password": password})


def _joining_form(request: HttpRequest) -> forms.Form:
    """Someone who is signed in joins as themselves, and has nothing to fill in."""
    kind = forms.Form if request.user.is_authenticated else NewcomerForm
    return kind(request.POST if request.method == "POST" else None)


def _person(request: HttpRequest, form: forms.Form) -> User | accounts.Newcomer:
    if isinstance(form, NewcomerForm):
        return form.newcomer()
    assert isinstance(request.user, User)
    return request.user


def knows_password(request: HttpRequest, password: str) -> bool:
    """Ask as the sign-in page does, so that a wrong answer counts towards the same limits."""
    name = request.user.get_username()
    return bool(name and auth.authenticate(request, username=name, password=password))


def sign_in(request: HttpRequest, user: User) -> None:
    auth.login(request, user, backend="annotation.web.sessions.Backend")


site_urlpatterns = [
    path("set-up/<slug:token>/", set_up, name="set-up"),
    path("join/<slug:token>/", join, name="join"),
    path("reset/<slug:token>/", reset, name="reset"),
    path("account/", account, name="account"),
]
