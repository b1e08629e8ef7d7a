import pytest
from django.core.cache import cache
from rest_framework.test import APIClient

from annotation.domain import tokens


class Api:
    """Calls the study `trial` as one member, with a real token."""

    def __init__(self, member):
        self.token = tokens.create(member.user, "Tests")
        self.client = APIClient(headers={"Authorization": f"Bearer {self.token}"})

    def __call__(self, method, path, body=None, *, status=200, format="json"):
        address = path if path.startswith("/") else f"/api/v1/studies/trial/{path}"
        response = getattr(self.client, method.lower())(address, body, format=format)
        assert response.status_code == status, response.getvalue()
        if response.streaming:
            return response.getvalue()
        return response.json() if response.content else None


@pytest.fixture
def api_of():
    cache.clear()
    return Api
