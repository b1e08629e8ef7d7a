import json
import logging

import pytest
from django.db import IntegrityError, connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from annotation.domain import tokens
from annotation.models import Paper
from lockhorn.logs import Formatter

REVIEW = "The proofs are " + "muddled"


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.INFO, "annotation")

    def lines(**options):
        formatter = Formatter(**{"as_json": True, "error_text": False} | options)
        return [formatter.format(record) for record in caplog.records]

    return lines


def test_a_request_is_logged_by_its_route_and_account(cast, client_of, lines):
    client_of(cast.eve).get("/studies/trial/pairs/", {"q": REVIEW})
    Client().get("/join/a-secret-token/")
    bearer = {"Authorization": f"Bearer {tokens.create(cast.ann.user, 'Tests')}"}
    Client().get("/api/v1/studies/", headers=bearer)

    logged = [json.loads(line) for line in lines()]

    assert [(each["route"], each["status"], each["user"]) for each in logged] == [
        ("studies/<slug:slug>/pairs/", 200, cast.eve.user_id),
        ("join/<slug:token>/", 404, None),
        ("api/v1/studies/", 200, cast.ann.user_id),
    ]
    assert not any(word in "".join(lines()) for word in ("muddled", "secret"))


def test_a_failure_has_its_stack_and_no_text_unless_that_is_asked_for(study, lines, monkeypatch):
    def fail(token):
        try:
            with transaction.atomic():
                # PostgreSQL quotes the row that it refuses.
                Paper.objects.create(study=study, key=None, title=REVIEW)
        except IntegrityError as error:
            logging.getLogger("annotation").warning("It failed: %s", error)
            raise KeyError(REVIEW) from error

    monkeypatch.setattr("annotation.domain.invitations.find", fail)

    Client(raise_request_exception=False).get("/join/a-secret-token/")

    for as_json in (True, False):
        text = "\n".join(lines(as_json=as_json))
        assert all(word in text for word in ("IntegrityError", "KeyError", "in fail", "join/<"))
        assert not any(word in text for word in ("muddled", "secret"))
    assert "muddled" in "".join(lines(error_text=True))


def test_a_fault_of_the_machine_is_quoted(lines):
    logging.getLogger("annotation").warning("No: %s", OSError(28, "No space left on device"))

    assert json.loads(*lines())["message"] == "No: OSError: [Errno 28] No space left on device"


def test_probes_logs_and_throttling_add_no_query_to_a_page(cast, client_of, lines, settings):
    def queries():
        client = client_of(cast.ann)
        client.get("/studies/trial/label/")
        with CaptureQueriesContext(connection) as captured:
            assert client.get("/studies/trial/label/").status_code == 200
        return len(captured)

    with_them, before = queries(), settings.MIDDLEWARE
    ours = ("probes", "logged", "AxesMiddleware")
    settings.MIDDLEWARE = [name for name in before if not name.endswith(ours)]

    assert (len(before) - len(settings.MIDDLEWARE), queries()) == (3, with_them)
