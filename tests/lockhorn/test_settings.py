import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from tests.deployment import Deployment
from tests.factories import PASSWORD

URL = "https://reviews.example.org"


@pytest.fixture
def settings_with(monkeypatch):
    def read(**environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        return runpy.run_module("lockhorn.settings", alter_sys=False)

    return read


pytestmark = pytest.mark.filterwarnings("ignore:'lockhorn.settings' found in sys.modules")


def test_the_deployment_check_is_clean_behind_a_tls_proxy(tmp_path):
    lockhorn = Deployment(tmp_path, LOCKHORN_URL=URL, DJANGO_ALLOW_ASYNC_UNSAFE="")

    found = lockhorn.run("check", "--deploy", "--fail-level=DEBUG")

    assert found == "System check identified no issues (0 silenced).\n"


def test_signing_in_works_through_a_tls_proxy_and_not_without(cast, settings, settings_with):
    for name, value in settings_with(LOCKHORN_URL=URL).items():
        if name.startswith(("ALLOWED_", "CSRF_", "SECURE_", "SESSION_")):
            setattr(settings, name, value)
    host = {"Host": "reviews.example.org"}
    proxied = Client(enforce_csrf_checks=True, headers=host | {"X-Forwarded-Proto": "https"})
    form = {"username": "ann", "password": PASSWORD}
    form["csrfmiddlewaretoken"] = proxied.get("/sign-in/").cookies["csrftoken"].value

    forged = proxied.post("/sign-in/", form, headers={"Origin": "https://other.example.org"})
    reply = proxied.post("/sign-in/", form, headers={"Origin": URL})

    assert (forged.status_code, reply.status_code) == (403, 302)
    assert reply.cookies["sessionid"]["secure"]
    assert "Strict-Transport-Security" in reply.headers
    assert Client(headers=host).get("/sign-in/").url == f"{URL}/sign-in/"
    assert Client().get("/readyz").status_code == 200


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("LOCKHORN_URL", "reviews.example.org", "LOCKHORN_URL must be an address"),
        ("LOCKHORN_URL", f"{URL}:port", "LOCKHORN_URL must be an address"),
        ("LOCKHORN_URL", f"{URL}/lockhorn", "no path"),
        ("LOCKHORN_API_RATE", "fast", "LOCKHORN_API_RATE is 'fast'"),
        ("LOCKHORN_PROXIES", "-1", "from 0 up"),
        ("LOCKHORN_LOG_FORMAT", "xml", "text or json"),
        ("LOCKHORN_STORAGE", "gs://bucket", "starts with s3://"),
        ("LOCKHORN_STORAGE", "/", "must not be, or hold, the data folder"),
        ("LOCKHORN_OIDC_ISSUER", "http://id.example.org", "must use https"),
        ("LOCKHORN_OIDC_ISSUER", "https://id.example.org", "LOCKHORN_OIDC_CLIENT_ID must be set"),
        ("CELERY_BROKER_URL", "redis:6379", "starts with redis://"),
    ],
)
def test_a_malformed_setting_is_named(settings_with, name, value, message):
    with pytest.raises(ImproperlyConfigured, match=message):
        settings_with(**{name: value})
