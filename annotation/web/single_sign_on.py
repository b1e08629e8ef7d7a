"""Signing in through an OpenID Connect provider, with Authlib: the code flow, with PKCE."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.http import url_has_allowed_host_and_scheme

from annotation.domain import identities, invitations
from annotation.domain.errors import NotAllowedError, NotFoundError, RuleError
from annotation.models import User
from annotation.web.accounts import knows_password, sign_in
from annotation.web.site import site_view

logger = logging.getLogger(__name__)

_PURPOSE = "single-sign-on"


@site_view
def start(request: HttpRequest) -> HttpResponse:
    client = _client()
    if request.method != "POST":
        return redirect("sign-in")
    purpose: dict[str, Any] = {
        name: request.POST.get(name, "") for name in ("next", "invitation", "time_zone")
    }
    if "link" in request.POST:
        if not knows_password(request, request.POST.get("password", "")):
            messages.error(request, "That is not your current password.")
            return redirect("account")
        purpose["link"] = request.user.pk
    elif purpose["invitation"]:
        invitations.find(purpose["invitation"])
    request.session[_PURPOSE] = purpose
    back = request.build_absolute_uri(reverse("single-sign-on-done"))
    with _provider_faults():
        address = client.authorize_redirect(request, back).url
    # Not a redirect: the content security policy lets no form lead to another host.
    response = render(request, "site/leaving.html", {"address": address})
    response["Refresh"] = f"0; url={address}"
    return response


@site_view
def done(request: HttpRequest) -> HttpResponse:
    client = _client()
    purpose = request.session.pop(_PURPOSE, None)
    if purpose is None:
        raise NotAllowedError("This sign-in was not begun in this browser. Start again.")
    with _provider_faults():
        checks = {"aud": {"essential": True, "value": settings.OIDC["client_id"]}}
        claims = client.authorize_access_token(request, claims_options=checks)["userinfo"]
    name = claims.get("preferred_username") or claims.get("email") or claims.get("name") or ""
    visitor = identities.Visitor(claims["iss"], str(claims["sub"]), str(name))
    if isinstance(request.user, User) and purpose.get("link") == request.user.pk:
        identities.link(request.user, visitor)
        messages.success(request, f"You can now sign in with {settings.OIDC['name']}.")
        return redirect("account")
    if purpose["invitation"]:
        member = identities.join(visitor, purpose["invitation"], purpose["time_zone"] or "UTC")
        assert member.user
        sign_in(request, member.user)
        return redirect("study", member.study.slug)
    sign_in(request, identities.account_of(visitor))
    onward = purpose["next"]
    is_here = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)
    return redirect(onward if is_here else "home")


def _client() -> Any:
    if not settings.OIDC:
        raise NotFoundError("This site has no single sign-on.")
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "provider",
        client_id=settings.OIDC["client_id"],
        client_secret=settings.OIDC["client_secret"],
        server_metadata_url=f"{settings.OIDC['issuer']}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": 10,
        },
    )


@contextmanager
def _provider_faults() -> Iterator[None]:
    from authlib.common.errors import AuthlibBaseError
    from joserfc.errors import JoseError

    name = settings.OIDC["name"]
    try:
        yield
    except OSError as error:
        logger.warning("The single sign-on provider failed: %s", error)
        raise RuleError(f"Lockhorn could not reach {name}. Try again later.") from error
    except (AuthlibBaseError, JoseError, KeyError, RuntimeError) as error:
        logger.warning("A single sign-on was refused: %.80r", getattr(error, "error", error))
        raise NotAllowedError(f"Signing in with {name} did not succeed. Start again.") from error


site_urlpatterns = [
    path("single-sign-on/", start, name="single-sign-on"),
    path("single-sign-on/done/", done, name="single-sign-on-done"),
]
