"""What every response needs."""

import logging
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers

from annotation.domain import status
from annotation.models import User

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]

_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


def probes(get_response: Handler) -> Handler:
    """Answer health checks first, since a load balancer sends them by address and without TLS."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path not in ("/healthz", "/readyz"):
            return get_response(request)
        if request.path == "/readyz" and not status.is_ready():
            return HttpResponse("The database does not answer.\n", "text/plain", 503)
        return HttpResponse("ok\n", "text/plain")

    return middleware


def logged(get_response: Handler) -> Handler:
    """Log each request by its route, since its address may hold a secret link or a search."""
    if not logger.isEnabledFor(logging.INFO):
        return get_response

    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = get_response(request)
        match = request.resolver_match
        # Only a user who has been loaded: asking for one could fail, as the request may have.
        user = getattr(request, "_cached_user", None)
        user = given if type(given := getattr(request, "user", None)) is User else user
        fields = {
            "method": request.method,
            "route": match and match.route,
            "status": response.status_code,
            "ms": round((time.perf_counter() - began) * 1000, 1),
            "user": user and user.pk,
        }
        logger.info("request", extra={"fields": fields})
        return response

    return middleware


def confidential(get_response: Handler) -> Handler:
    """Keep reviews out of caches, and let pages run and load only what this server sends."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        add_never_cache_headers(response)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        return response

    return middleware


def local_time(get_response: Handler) -> Handler:
    """Show times in the person's own zone."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(getattr(request.user, "time_zone", None)):
            return get_response(request)

    return middleware
