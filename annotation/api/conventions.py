"""What every endpoint shares: tokens, pages, and one shape for errors.

DRF imports these by name from the settings, so this module must not import its views.
"""

import logging
from collections.abc import Iterable
from typing import Any

from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import Http404
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import PageNumberPagination
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.domain import tokens
from annotation.domain.errors import NotAllowedError, NotFoundError, NoWorkError, RuleError
from annotation.models import User

logger = logging.getLogger(__name__)

_REFUSALS = (
    (NotFoundError, 404, "not_found"),
    (NotAllowedError, 403, "permission_denied"),
    (NoWorkError, 409, "no_work"),
    (RuleError, 409, "refused"),
)


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        if user := tokens.owner_of(token.strip()):
            return user, None
        raise exceptions.AuthenticationFailed("That token is unknown or has been revoked.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class AnyAccept(DefaultContentNegotiation):
    """Ignore `Accept`, so that asking a download for `text/csv` is not refused."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


def error_response(error: Exception, context: dict[str, Any]) -> Response:
    for kind, status, code in _REFUSALS:
        if isinstance(error, kind):
            return _error(status, code, str(error))
    if isinstance(error, exceptions.ValidationError):
        fields = error.detail if isinstance(error.detail, dict) else {"body": error.detail}
        return _error(400, "invalid", f"Check these fields: {', '.join(map(str, fields))}.", fields)
    if isinstance(error, Http404):
        error = exceptions.NotFound()
    if isinstance(error, BadRequest | SuspiciousOperation | RecursionError):
        error = exceptions.ParseError("The request is malformed, too large or nested too deeply.")
    if not isinstance(error, exceptions.APIException):
        logger.error("The API failed", exc_info=error)
        return _error(500, "server_error", "The server's log has the details.")
    response = _error(error.status_code, error.default_code, str(error.detail))
    if error.status_code == 401:
        response["WWW-Authenticate"] = "Bearer"
    if wait := getattr(error, "wait", None):
        response["Retry-After"] = str(wait)
    return response


def _error(status: int, code: str, message: str, fields: object = None) -> Response:
    body = {"code": code, "message": message, "fields": fields or {}}
    return Response({"error": body}, status)
