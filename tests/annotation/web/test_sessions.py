from datetime import timedelta

import pytest
from django.contrib.auth import authenticate
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from annotation.models import User

PAGE = "/studies/trial/history/"


def test_a_session_from_djangos_own_store_and_backend_still_holds(cast, settings):
    ours, settings.SESSION_ENGINE = settings.SESSION_ENGINE, "django.contrib.sessions.backends.db"
    client = Client()
    client.force_login(cast.ann.user, "django.contrib.auth.backends.ModelBackend")
    settings.SESSION_ENGINE = ours

    assert client.get(PAGE).status_code == 200


@pytest.mark.parametrize(
    "end",
    [
        lambda: Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1)),
        lambda: Session.objects.all().delete(),
        lambda: User.objects.update(is_active=False),
        lambda: User.objects.update(password="changed"),
    ],
    ids=["expired", "signed out", "deactivated", "new password"],
)
def test_a_session_ends_at_once(cast, client_of, end):
    client = client_of(cast.ann)
    assert client.get(PAGE).status_code == 200
    end()
    assert client.get(PAGE).status_code == 302


@pytest.mark.parametrize("key", ["unknown0key", r'"eight\000long"', r'"eight\351long"'])
def test_a_cookie_that_names_no_session_leads_to_sign_in(cast, client, key):
    assert client.get(PAGE, headers={"Cookie": f"sessionid={key}"}).status_code == 302


def test_a_wrong_password_is_checked_once(cast, rf, monkeypatch):
    checks = []
    monkeypatch.setattr(User, "check_password", lambda user, password: checks.append(password))

    assert authenticate(rf.get("/"), username=cast.ann.user.username, password="wrong") is None
    assert checks == ["wrong"]
