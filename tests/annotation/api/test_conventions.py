import re
import uuid

import pytest
from django.test import Client
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from rest_framework.throttling import UserRateThrottle

from annotation.domain import accounts, studies
from annotation.models import Role
from annotation.models.tokens import ApiToken
from tests.factories import add_papers, make_member
from tests.routes import routes

ALLOWED = {
    "annotator": "leases next-pair label skip",
    "expert": "conflicts next-conflict decision",
    "expert admin": "pairs pair reopen agreement progress",
    "admin": """
        settings members member waive-training invitations timesheets jobs job cancel-job models pin
        uploads upload import export releases release download-release
        opt-in training-consent editor assignments
    """,
    "editor admin": """
        reports report finding download-reports report-uploads report-upload venues venue
    """,
    "annotator expert editor admin": "study guidelines",
}
ROLES_OF = {f"api:{n}": roles.split() for roles, names in ALLOWED.items() for n in names.split()}
ADDRESSES = {name: address for name, address in routes().items() if name.startswith("api:")}


def statuses(client, name):
    values = {"int": "999999", "uuid": str(uuid.uuid4()), "slug": "trial", "str": "none"}
    address = "/" + re.sub(r"<(\w+):\w+>", lambda part: values[part[1]], ADDRESSES[name])
    methods = ("GET", "POST", "PUT", "PATCH", "DELETE")
    return {client.generic(method, address).status_code for method in methods}


def test_every_endpoint_is_listed():
    assert set(ADDRESSES) - set(ROLES_OF) == {
        "api:docs",
        "api:schema",
        "api:studies",
        "api:unknown",
    }


@pytest.mark.parametrize("role", Role.values)
def test_a_role_reaches_its_own_endpoints_and_no_others(study, api_of, role):
    client = api_of(make_member(study, "someone", role)).client

    found = {name: statuses(client, name) for name in ROLES_OF}

    assert {name for name, codes in found.items() if codes == {403}} == {
        name for name, roles in ROLES_OF.items() if role not in roles
    }
    assert not any(500 in codes for codes in found.values())


def test_an_outsider_gets_404_and_a_session_alone_gets_401(cast, api_of, client_of):
    outsider = api_of(make_member(studies.create_study("Other"), "x", *Role)).client

    for name in ROLES_OF:
        assert statuses(outsider, name) == {404}
        assert statuses(client_of(cast.admin), name) == {401}


def test_a_token_is_shown_once_stored_hashed_and_revocable(cast, client_of):
    browser = client_of(cast.ann)
    token = browser.post("/account/tokens/", {"name": "Script"}).context["token"]
    api = Client(headers={"Authorization": f"Bearer {token}"})

    assert [study["slug"] for study in api.get("/api/v1/studies/").json()["results"]] == ["trial"]
    assert (
        token[9:] not in str(list(ApiToken.objects.values())) + browser.get("/account/tokens/").text
    )
    client_of(cast.ben).post("/account/tokens/", {"revoke": ApiToken.objects.get().pk})
    assert api.get("/api/v1/studies/").status_code == 200
    browser.post("/account/tokens/", {"revoke": ApiToken.objects.get().pk})
    assert api.get("/api/v1/studies/").status_code == 401


def test_a_new_password_revokes_the_tokens(cast, api_of):
    api = api_of(cast.ann)
    accounts.replace_password(cast.ann.user, "a quite new password")

    assert api("GET", "", status=401)["error"]["code"] == "authentication_failed"


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("GET", "nowhere/", "", 404, "not_found"),
        ("GET", "jobs/999999/", "", 404, "not_found"),
        ("DELETE", "settings/", "", 405, "method_not_allowed"),
        ("PATCH", "settings/", "{", 400, "parse_error"),
        ("PATCH", "settings/", "[" * 100_000, 400, "parse_error"),
        ("PATCH", "settings/", '{"labels_per_pair": 6}', 400, "invalid"),
        ("PATCH", "settings/", '{"currency": "12"}', 409, "refused"),
        ("POST", "leases/next/", "", 403, "permission_denied"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_every_error_has_one_shape(cast, api_of, method, path, body, status, code):
    client = api_of(cast.admin).client

    response = client.generic(method, f"/api/v1/studies/trial/{path}", body, "application/json")

    error = response.json()["error"]
    assert (response.status_code, error["code"]) == (status, code)
    assert set(error) == {"code", "message", "fields"}
    assert list(error["fields"]) == (["labels_per_pair"] if code == "invalid" else [])


def test_lists_come_in_pages(study, cast, api_of):
    pairs = add_papers(study, pairs=3)
    api = api_of(cast.admin)

    first = api("GET", "pairs/?page_size=2")
    second = api("GET", first["next"].removeprefix("http://testserver"))

    assert (first["count"], second["next"]) == (3, None)
    assert [row["id"] for row in first["results"] + second["results"]] == [p.pk for p in pairs]


def test_too_many_requests_are_told_when_to_come_back(cast, api_of, monkeypatch):
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", "2/minute")
    client = api_of(cast.ann).client

    responses = [client.get("/api/v1/studies/") for _ in range(3)]

    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 0 < int(responses[2]["Retry-After"]) <= 60
    api_of(cast.ben)("GET", "")


def test_the_schema_is_valid_and_generated_without_a_guess(client):
    GENERATOR_STATS.reset()
    schema = client.get("/api/v1/schema/").json()

    validate_schema(schema)
    assert not GENERATOR_STATS
    assert len(schema["paths"]) == len(ROLES_OF) + 1
