"""What every page of a study does first: find the member, and check their role."""

import functools
from collections.abc import Callable, Collection, Iterable
from typing import Any, Concatenate, TypeVar

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseNotAllowed,
    StreamingHttpResponse,
)
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.functional import SimpleLazyObject
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect

from annotation.domain import access, hours
from annotation.domain.errors import RuleError
from annotation.models import Member, Role, User
from annotation.web import errors, navigation

View = Callable[..., HttpResponseBase]
MemberView = Callable[Concatenate[HttpRequest, Member, ...], HttpResponseBase]
Row = TypeVar("Row", bound=Model)

GET, POST, GET_POST = ("GET", "HEAD"), ("POST",), ("GET", "HEAD", "POST")


def study_view(
    *roles: Role, methods: Collection[str] = GET, work: bool = False
) -> Callable[[MemberView], View]:
    """Turn `view(request, member, ...)` into a view for a route under `studies/<slug>/`.

    With `work`, a request that is not refused counts as active time.
    """

    def decorate(view: MemberView) -> View:
        @functools.wraps(view)
        def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            if not isinstance(request.user, User):
                if errors.from_htmx(request):
                    return errors.problem(request, 401, "You have been signed out.")
                return redirect_to_login(request.get_full_path())
            try:
                member = access.member_of(request.user, slug)
                access.require(member, *roles)
                if request.method not in methods:
                    return HttpResponseNotAllowed(methods)
                access.require_possible(arguments.values())
                response = view(request, member, **arguments)
                if work:
                    hours.note_reading(member)
                return response
            except RuleError as error:
                return _refuse(request, error)

        return guarded

    return decorate


def show(
    request: HttpRequest, member: Member, template: str, *, status: int = 200, **context: Any
) -> HttpResponse:
    context |= {
        "member": member,
        "study": member.study,
        "navigation": SimpleLazyObject(lambda: navigation.for_member(member, request.path)),
    }
    return render(request, template, context, status=status)


def go_to(
    request: HttpRequest, member: Member, route: str, *arguments: object, keep_query: bool = False
) -> HttpResponse:
    """Send the browser to another page of the study, whether htmx or a plain form is asking."""
    query = request.GET if keep_query else None
    url = reverse(route, args=[member.study.slug, *arguments], query=query)
    return HttpResponseClientRedirect(url) if errors.from_htmx(request) else redirect(url)


def download(chunks: Iterable[str | bytes], name: str, content_type: str) -> StreamingHttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return StreamingHttpResponse(
        chunks,
        content_type=f"{content_type}; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


def paginate(request: HttpRequest, rows: QuerySet[Row], size: int = 25) -> Page[Row]:
    """The page of rows that `?page=` asks for, for `partials/pager.html`."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def _refuse(request: HttpRequest, error: RuleError) -> HttpResponse:
    """Send a refused form back where it came from, with the reason."""
    status, back = errors.status_of(error), request.headers.get("Referer", "")
    from_form = request.method == "POST" and not errors.from_htmx(request)
    if status == 409 and from_form and url_has_allowed_host_and_scheme(back, request.get_host()):
        messages.error(request, str(error))
        return redirect(back)
    return errors.problem(request, status, str(error))
