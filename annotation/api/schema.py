"""The OpenAPI schema, and a page that browses it with no network."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe
from drf_spectacular.views import SpectacularJSONAPIView

# Swagger UI sets styles from its script, and draws its icons from data: addresses.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; frame-ancestors 'none'"
)


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    response = render(request, "api/docs.html")
    response["Content-Security-Policy"] = _POLICY
    return response


urlpatterns = [
    path("", docs, name="docs"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
]
