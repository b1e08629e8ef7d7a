"""Refusals and failures: a page for a browser, and one line for htmx to show in place."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from annotation.domain.errors import NotAllowedError, NotFoundError, RuleError

_TITLES = {
    400: "That did not work",
    403: "Not allowed",
    404: "Not found",
    409: "Not possible now",
    429: "Too many tries",
}


def from_htmx(request: HttpRequest) -> bool:
    return request.headers.get("HX-Request") == "true"


def problem(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if from_htmx(request):
        return HttpResponse(message, "text/plain; charset=utf-8", status)
    context = {"title": _TITLES[status], "message": message}
    return render(request, "problem.html", context, status=status)


def status_of(error: RuleError) -> int:
    if isinstance(error, NotFoundError):
        return 404
    return 403 if isinstance(error, NotAllowedError) else 409


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The request was malformed or too large, or its host is not in LOCKHORN_HOSTS."
    return problem(request, 400, message)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, "You may not open this page.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 404, "There is no such page.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem(request, 403, "This page is out of date. Reload it, or sign in again.")


def server_error(request: HttpRequest) -> HttpResponse:
    # Without the request, since looking up its user may be what failed.
    context = {"title": "Something went wrong", "message": "The server's log has the details."}
    return HttpResponse(render_to_string("problem.html", context), status=500)
