from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.utils import timezone

import lockhorn.celery  # noqa: F401  (jobs wake workers through the real broker)
from annotation.domain import studies
from tests.factories import Cast
from tests.reports import work  # noqa: F401  (a fixture)


@pytest.fixture
def study(db):
    """A study that serves ordinary pairs only, so that a test opts in to the rest."""
    return studies.create_study("Trial", training_required=False, check_percent=0, random_percent=0)


@pytest.fixture
def cast(study):
    return Cast(study)


@pytest.fixture
def client_of():
    """Make a client that is signed in as a member."""

    def make(member):
        client = Client()
        client.force_login(member.user)
        return client

    return make


class Clock:
    def __init__(self):
        self.now = datetime(2031, 3, 10, 9, tzinfo=UTC)

    def advance(self, **duration):
        self.now += timedelta(**duration)


@pytest.fixture
def clock(monkeypatch):
    """Stop the rules' clock, until a test advances it."""
    stopped = Clock()
    monkeypatch.setattr(timezone, "now", lambda: stopped.now)
    return stopped
