"""A person's API tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation.domain import tokens
from annotation.models import User
from annotation.web.refusals import shown_on
from annotation.web.site import signed_in


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=tokens.NAME_LENGTH)


@signed_in
def own_tokens(request: HttpRequest, user: User) -> HttpResponse:
    if (revoked := request.POST.get("revoke", "")).isdecimal():
        tokens.revoke(user, int(revoked[:18]))
        messages.success(request, "The token is revoked.")
        return redirect("tokens")
    form, token = TokenForm(request.POST or None), None
    if form.is_valid():
        with shown_on(form):
            form, token = TokenForm(), tokens.create(user, form.cleaned_data["name"])
    context = {"form": form, "token": token, "tokens": user.api_tokens.order_by("id")}
    return render(request, "site/tokens.html", context)


site_urlpatterns = [path("account/tokens/", own_tokens, name="tokens")]
