import pytest
from axes.models import AccessAttempt
from django.test import Client

from annotation.web import throttling
from tests.factories import PASSWORD


@pytest.fixture
def clock(clock, monkeypatch):
    """Axes took its own reference to `now`."""
    monkeypatch.setattr("axes.handlers.proxy.now", lambda: clock.now)
    return clock


def attempt(name, password="a wrong guess", address="192.0.2.1", **headers):
    """302 is success, 200 the form again, and 429 a refusal. No request leaves the process."""
    client = Client(REMOTE_ADDR=address, headers=headers)
    return client.post("/sign-in/", {"username": name, "password": password}).status_code


def test_five_wrong_passwords_shut_that_address_out_of_that_account_for_a_while(cast, clock):
    assert [attempt("ann", user_agent=str(n)) for n in range(5)] == [200] * 4 + [429]

    assert attempt("ann", PASSWORD) == 429
    assert attempt("ann", PASSWORD, x_forwarded_for="192.0.2.9") == 429
    assert attempt("ben", PASSWORD) == 302
    clock.advance(minutes=14)
    assert attempt("ann", PASSWORD) == 429
    assert attempt("ann", PASSWORD, "192.0.2.2") == 302
    clock.advance(minutes=2)
    assert attempt("ann", PASSWORD) == 302


def test_a_name_with_no_account_is_answered_alike(cast):
    assert [attempt("nobody") for _ in range(5)] == [200] * 4 + [429]


def test_signing_in_forgives_earlier_mistakes(cast):
    for _ in range(2):
        assert [attempt("ann") for _ in range(4)] + [attempt("ann", PASSWORD)] == [200] * 4 + [302]


def test_guesses_spread_over_addresses_or_over_accounts_are_stopped_at_fifty(cast, clock):
    for number in range(49):
        for name, address in (("ann", f"192.0.2.{number + 10}"), (f"n{number}", "192.0.2.1")):
            AccessAttempt.objects.create(username=name, ip_address=address, failures_since_start=1)
    assert attempt("ben", PASSWORD) == 302

    assert attempt("ann") == 429

    assert attempt("ann", PASSWORD, "192.0.2.200") == attempt("ben", PASSWORD) == 429
    assert attempt("ben", PASSWORD, "192.0.2.200") == 302


def test_changing_a_password_is_no_way_round_and_no_guess_is_stored(cast, client_of):
    client = client_of(cast.ann)

    def change(old):
        new = "a secret new one"
        return client.post(
            "/account/", {"form": "password", "old": old, "password": new, "again": new}
        )

    assert [change("a secret guess").status_code for _ in range(5)] == [200] * 4 + [429]

    assert change(PASSWORD).headers["Retry-After"] == "900"
    cast.ann.user.refresh_from_db()
    assert cast.ann.user.check_password(PASSWORD)
    assert "secret" not in str(list(AccessAttempt.objects.values()))
    assert client.get("/studies/trial/label/").status_code == 200


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.66, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.66, 192.0.2.1, 192.0.2.2", "192.0.2.1"),
        (1, "", "127.0.0.1"),
        (3, "unknown", "127.0.0.1"),
        (1, "2001:db8:1:2:3::4", "2001:db8:1:2::"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
    ],
)
def test_only_the_sites_own_proxies_are_believed(rf, settings, proxies, forwarded, address):
    settings.PROXIES = proxies

    assert throttling.address_of(rf.get("/", headers={"X-Forwarded-For": forwarded})) == address
