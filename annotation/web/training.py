"""The annotator's training pages."""

from uuid import UUID

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain.errors import NoWorkError
from annotation.domain.training import results, rounds, selection
from annotation.models import Member, Role
from annotation.web.errors import from_htmx
from annotation.web.forms import answer_from
from annotation.web.pages import POST, go_to, paginate, show, study_view
from annotation.web.stage import show_part, staged


@study_view(Role.ANNOTATOR)
def training(request: HttpRequest, member: Member) -> HttpResponse:
    own = results.own(member)
    return show(
        request,
        member,
        "training/overview.html",
        results=own,
        latest=own[-1] if own else None,
        refusal=selection.TooLittleGoldError() if rounds.missing_gold(member) else None,
    )


@study_view(Role.ANNOTATOR, methods=POST, work=True)
def start(request: HttpRequest, member: Member) -> HttpResponse:
    rounds.start(member)
    return go_to(request, member, "training-pair")


@study_view(Role.ANNOTATOR, work=True)
def next_pair(request: HttpRequest, member: Member) -> HttpResponse:
    return _move_on(request, member, "")


@study_view(Role.ANNOTATOR, methods=POST, work=True)
def answer(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    exercise = rounds.submit(member, token, answer_from(request))
    if exercise.round.number == 1:
        if not from_htmx(request):
            return go_to(request, member, "training-feedback", token)
        return _feedback(request, member, token)
    if exercise.round.finished_at:
        return go_to(request, member, "training-result", exercise.round_id)
    if not from_htmx(request):
        return go_to(request, member, "training-pair")
    return _move_on(request, member, f"Saved as {exercise.get_value_display()}.")


@study_view(Role.ANNOTATOR, methods=POST, work=True)
def undo(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    rounds.undo(member, token)
    return _move_on(request, member, "Undone. Answer it again.")


@study_view(Role.ANNOTATOR, methods=POST, work=True)
def reach_step(request: HttpRequest, member: Member, token: UUID, step: int) -> HttpResponse:
    rounds.reach_step(member, token, step)
    return HttpResponse(status=204)


@study_view(Role.ANNOTATOR, work=True)
def feedback(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    return _feedback(request, member, token)


@study_view(Role.ANNOTATOR, work=True)
def result(request: HttpRequest, member: Member, round_id: int) -> HttpResponse:
    outcome, exercises = results.review(member, round_id)
    every = "all" in request.GET
    page = paginate(request, exercises if every else exercises.exclude(value=F("expected")))
    return show(request, member, "training/result.html", result=outcome, page=page, every=every)


def _feedback(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    exercise = rounds.feedback(member, token)
    context = {"exercise": exercise, "progress": results.of_round(exercise.round_id)}
    return show_part(
        request,
        member,
        "Training",
        "training/feedback.html",
        **staged(member, exercise.pair) | context,
    )


def _move_on(request: HttpRequest, member: Member, outcome: str) -> HttpResponse:
    try:
        exercise = rounds.next_exercise(member)
    except NoWorkError as refusal:
        return show_part(request, member, "Training", "training/refusal.html", refusal=refusal)
    if exercise is None:
        return go_to(request, member, "training")
    context = {
        "exercise": exercise,
        "step": exercise.step,
        "progress": results.of_round(exercise.round_id),
        "undoable": rounds.latest_undoable(member, exercise.round),
        "outcome": outcome,
    }
    return show_part(
        request,
        member,
        "Training",
        "training/exercise.html",
        **staged(member, exercise.pair) | context,
    )


urlpatterns = [
    path("training/", training, name="training"),
    path("training/start/", start, name="training-start"),
    path("training/pair/", next_pair, name="training-pair"),
    path("training/pair/<uuid:token>/", answer, name="training-answer"),
    path("training/pair/<uuid:token>/undo/", undo, name="training-undo"),
    path("training/pair/<uuid:token>/step/<int:step>/", reach_step, name="training-step"),
    path("training/pair/<uuid:token>/feedback/", feedback, name="training-feedback"),
    path("training/rounds/<int:round_id>/", result, name="training-result"),
]
