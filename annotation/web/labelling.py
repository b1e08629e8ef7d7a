"""The labelling page and the annotator's history."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import guidelines, labelling
from annotation.domain.errors import NoWorkError
from annotation.domain.queue import eligibility, leases
from annotation.models import Lease, Member, Role
from annotation.web.errors import from_htmx
from annotation.web.forms import answer_from
from annotation.web.pages import GET_POST, POST, go_to, paginate, show, study_view
from annotation.web.stage import show_part, staged


@study_view(Role.ANNOTATOR)
def label(request: HttpRequest, member: Member) -> HttpResponse:
    return show_part(request, member, "Label", "labelling/work.html", **_next(member))


@study_view(Role.ANNOTATOR, methods=POST)
def answer(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    saved = labelling.submit(member, token, answer_from(request))
    return _move_on(request, member, f"Saved as {saved}.")


@study_view(Role.ANNOTATOR, methods=POST)
def skip(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    leases.skip(member, token)
    return _move_on(request, member, "Skipped.")


@study_view(Role.ANNOTATOR, methods=POST)
def undo(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    labelling.undo(member, token)
    return _move_on(request, member, "Undone. Answer it again.")


@study_view(Role.ANNOTATOR, methods=POST)
def reach_step(request: HttpRequest, member: Member, token: UUID, step: int) -> HttpResponse:
    leases.reach_step(member, token, step)
    return HttpResponse(status=204)


@study_view(Role.ANNOTATOR, methods=POST)
def take_back_skips(request: HttpRequest, member: Member) -> HttpResponse:
    leases.take_back_skips(member)
    return _move_on(request, member, "")


@study_view(Role.ANNOTATOR)
def history(request: HttpRequest, member: Member) -> HttpResponse:
    page = paginate(request, labelling.history(member))
    return show(request, member, "labelling/history.html", page=page)


@study_view(Role.ANNOTATOR, methods=GET_POST)
def revise(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    if request.method == "POST":
        saved = labelling.submit(member, token, answer_from(request))
        messages.success(request, f"Saved as {saved}.")
        return go_to(request, member, "history")
    lease = labelling.from_history(member, token)
    own = lease.pair.labels.filter(member=member, current=True).first()
    context = _context(member, lease)
    return show_part(request, member, "Revise a label", "labelling/revise.html", own=own, **context)


def _move_on(request: HttpRequest, member: Member, outcome: str) -> HttpResponse:
    if not from_htmx(request):
        return go_to(request, member, "label")
    return show(request, member, "labelling/work.html", outcome=outcome, **_next(member))


def _next(member: Member) -> dict[str, Any]:
    if change := guidelines.unseen_change(member):
        return {"change": change}
    try:
        lease = leases.next_lease(member)
    except NoWorkError as refusal:
        return {"refusal": refusal, "untrained": isinstance(refusal, eligibility.UntrainedError)}
    context = _context(member, lease) if lease else {"skipped": leases.skipped(member).count()}
    return context | {"undoable": labelling.latest_token(member)}


def _context(member: Member, lease: Lease) -> dict[str, Any]:
    return {"lease": lease, **staged(member, lease.pair)}


urlpatterns = [
    path("label/", label, name="label"),
    path("label/skipped/", take_back_skips, name="take-back-skips"),
    path("label/<uuid:token>/", answer, name="answer"),
    path("label/<uuid:token>/skip/", skip, name="skip"),
    path("label/<uuid:token>/undo/", undo, name="undo"),
    path("label/<uuid:token>/step/<int:step>/", reach_step, name="reach-step"),
    path("history/", history, name="history"),
    path("history/<uuid:token>/", revise, name="revise"),
]
