"""The experts' work on a gold draw: labelling it, and reconciling their differences."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import access
from annotation.domain.errors import NoWorkError
from annotation.domain.gold import drawing, reconciling
from annotation.domain.queue.serving import DECISION
from annotation.models import Member, Role
from annotation.web.errors import from_htmx
from annotation.web.forms import answer_from
from annotation.web.pages import GET_POST, POST, go_to, study_view
from annotation.web.stage import show_part, staged

# A drawn pair has no lease to remember how far its reader has got, so the session does.
_STEP = "gold-step"


@study_view(Role.EXPERT, work=True)
def label(request: HttpRequest, member: Member) -> HttpResponse:
    return _show_next(request, member, "")


@study_view(Role.EXPERT, methods=POST, work=True)
def answer(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    saved = drawing.submit(member, pair_id, answer_from(request))
    return _move_on(request, member, f"Saved as {saved}.")


@study_view(Role.EXPERT, methods=POST, work=True)
def undo(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    drawing.undo(member, pair_id)
    request.session[_STEP] = [pair_id, DECISION]
    return _move_on(request, member, "Undone. Answer it again.")


@study_view(Role.EXPERT, methods=POST, work=True)
def reach_step(request: HttpRequest, member: Member, pair_id: int, step: int) -> HttpResponse:
    request.session[_STEP] = [access.find_pair(member, pair_id).pk, min(step, DECISION)]
    return HttpResponse(status=204)


@study_view(Role.EXPERT)
def start_reconciling(request: HttpRequest, member: Member, pair_id: int = 0) -> HttpResponse:
    pair = reconciling.next_disputed(member, after=pair_id)
    if pair is None:
        return go_to(request, member, "gold")
    return go_to(request, member, "gold-reconcile", pair.pk)


@study_view(Role.EXPERT, methods=GET_POST, work=True)
def reconcile(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    if request.method == "POST":
        decision = reconciling.reconcile(member, pair_id, answer_from(request))
        messages.success(request, f"Reconciled: {decision}.")
        return go_to(request, member, "gold-reconcile-after", pair_id)
    pair, labels = reconciling.open_disputed(member, pair_id)
    context = {"labels": labels, "left": reconciling.disputed(member).count()}
    return show_part(
        request, member, "Reconcile a pair", "gold/reconcile.html", **staged(member, pair) | context
    )


def _move_on(request: HttpRequest, member: Member, outcome: str) -> HttpResponse:
    if not from_htmx(request):
        return go_to(request, member, "gold-label")
    return _show_next(request, member, outcome)


def _show_next(request: HttpRequest, member: Member, outcome: str) -> HttpResponse:
    context = _next(request, member)
    part = "gold/work.html" if "pair" in context else "gold/done.html"
    return show_part(request, member, "Label the gold draw", part, outcome=outcome, **context)


def _next(request: HttpRequest, member: Member) -> dict[str, Any]:
    try:
        found = drawing.next_pair(member)
    except NoWorkError as refusal:
        return {"refusal": refusal}
    context = {"undoable": drawing.latest_undoable(member)}
    if found is None:
        return context
    pair, step = found
    pair_id, reached = request.session.get(_STEP, (0, 0))
    step = max(step, reached) if pair_id == pair.pk else step
    return context | staged(member, pair) | {"step": step, "left": drawing.to_label(member).count()}


urlpatterns = [
    path("gold/label/", label, name="gold-label"),
    path("gold/label/<int:pair_id>/", answer, name="gold-answer"),
    path("gold/label/<int:pair_id>/undo/", undo, name="gold-undo"),
    path("gold/label/<int:pair_id>/step/<int:step>/", reach_step, name="gold-step"),
    path("gold/reconcile/", start_reconciling, name="gold-reconcile-next"),
    path("gold/reconcile/<int:pair_id>/", reconcile, name="gold-reconcile"),
    path("gold/reconcile/<int:pair_id>/next/", start_reconciling, name="gold-reconcile-after"),
]
