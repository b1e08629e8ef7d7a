"""What every response needs."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers

Handler = Callable[[HttpRequest], HttpResponse]

_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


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
