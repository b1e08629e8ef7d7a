"""Against an OpenID Connect provider, which the tests start on this machine."""

import socket

import pytest
import requests
from django.test import Client
from joserfc.jwk import RSAKey

from annotation.domain import accounts, invitations
from annotation.models import Role, User
from annotation.models.identities import Identity
from tests.factories import PASSWORD, change
from tests.identity_provider import identity_provider


@pytest.fixture(scope="module")
def provider():
    with identity_provider() as found:
        yield found


@pytest.fixture(autouse=True)
def _configured(settings, provider):
    settings.OIDC = provider.setting


def begin(client, **fields):
    return client.post("/single-sign-on/", fields, HTTP_HOST="localhost").context["address"]


def authorise(address, subject):
    """Sign in at the provider, and return where it sends the browser."""
    return requests.post(address, {"sub": subject}, allow_redirects=False).headers["Location"]


def come_through(client, subject, **fields):
    return client.get(authorise(begin(client, **fields), subject))


def signed_in(client):
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def test_an_invited_person_joins_with_no_password_and_comes_back(cast, client):
    token = invitations.invite(cast.admin, [Role.EXPERT])

    come_through(client, "ann@example.org", invitation=token, time_zone="Asia/Kolkata")

    user = signed_in(client)
    assert (user.username, user.time_zone) == ("ann-2", "Asia/Kolkata")
    assert not user.has_usable_password()
    assert user.memberships.get().roles == [Role.EXPERT]
    assert "Current password" not in client.get("/account/").text
    for onward, reached in [("/account/", "/account/"), ("//example.org/", "/"), ("status", "/")]:
        assert come_through(later := Client(), "ann@example.org", next=onward).url == reached
        assert signed_in(later) == user
    change(user, is_active=False)
    assert come_through(Client(), "ann@example.org").status_code == 403


def test_the_provider_alone_opens_no_account_whatever_the_name(cast, client):
    change(cast.ann.user, email="ann")

    assert "No account here is linked" in come_through(client, "ann").text
    assert client.post("/single-sign-on/", {"invitation": "made-up"}).status_code == 404
    assert (signed_in(client), User.objects.count()) == (None, 7)


def test_an_account_is_linked_with_its_password_until_that_changes(cast, client_of):
    ann, ben = client_of(cast.ann), client_of(cast.ben)
    assert ann.post("/single-sign-on/", {"link": "", "password": "a guess"}).url == "/account/"

    come_through(ann, "17", link="", password=PASSWORD)

    assert "linked to another account" in come_through(ben, "17", link="", password=PASSWORD).text
    come_through(later := Client(), "17")
    assert signed_in(later) == cast.ann.user
    accounts.replace_password(cast.ann.user, "an altogether new one")
    assert come_through(Client(), "17").status_code == 403


def test_a_reply_counts_once_in_the_browser_that_asked(cast, client, provider):
    Identity.objects.create(user=cast.ann.user, issuer=provider.issuer, subject="17")
    reply = authorise(begin(client), "17")
    begin(stranger := Client())

    assert [each.get(reply).status_code for each in (Client(), stranger)] == [403, 403]
    assert [client.get(reply).status_code for _ in range(2)] == [302, 403]
    assert signed_in(stranger) is None


def test_a_token_that_is_wrong_in_any_way_signs_nobody_in(cast, client, provider, monkeypatch):
    for issuer in (provider.issuer, "https://other.example.org"):
        user = User.objects.create_user(issuer)
        Identity.objects.create(user=user, issuer=issuer, subject="17")
    for lie in [
        ("false_claims", {"iss": "https://other.example.org"}),
        ("false_claims", {"aud": "another client"}),
        ("false_claims", {"aud": "another client", "azp": "lockhorn"}),
        ("false_claims", {"exp": 1}),
        ("false_claims", {"nonce": "an earlier one"}),
        ("signing_key", RSAKey.generate_key()),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(provider, *lie)
            assert "did not succeed" in come_through(client, "17").text, lie
        assert signed_in(client) is None

    assert come_through(client, "17").url == "/"


def test_a_provider_that_is_down_or_not_configured_is_explained(db, client, settings, provider):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.OIDC = provider.setting | {"issuer": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        assert "could not reach Example University" in client.post("/single-sign-on/").text

    settings.OIDC = {}
    assert client.post("/single-sign-on/").status_code == 404
    assert "single-sign-on" not in client.get("/sign-in/").text
