"""The annotator's inbox, and questions for experts."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import access, inbox, questions
from annotation.domain.queue import leases
from annotation.models import Label, Member, Role
from annotation.web.pages import GET_POST, go_to, paginate, show, study_view
from annotation.web.stage import show_part, staged

_PAIR = ("pair__paper", "pair__first", "pair__second")
_LEASED_PAIR = tuple(f"lease__{field}" for field in _PAIR)


@study_view(Role.ANNOTATOR)
def overruled_list(request: HttpRequest, member: Member) -> HttpResponse:
    page = paginate(request, inbox.overruled(member).select_related(*_PAIR))
    access.reveal(member, (label.pair for label in page))
    return show(request, member, "inbox/overruled.html", page=page, **_counts(member))


@study_view(Role.ANNOTATOR)
def question_list(request: HttpRequest, member: Member) -> HttpResponse:
    asked = questions.asked_by(member).select_related(*_LEASED_PAIR)
    page = paginate(request, asked.order_by("answer_read", F("answered_at").desc(nulls_last=True)))
    return show(request, member, "inbox/asked.html", page=page, **_counts(member))


@study_view(Role.ANNOTATOR)
def next_unread(request: HttpRequest, member: Member) -> HttpResponse:
    item = inbox.next_unread(member)
    if item is None:
        return go_to(request, member, "inbox")
    route = "inbox-label" if isinstance(item, Label) else "inbox-question"
    return go_to(request, member, route, item.pk)


@study_view(Role.ANNOTATOR, work=True)
def read_label(request: HttpRequest, member: Member, label_id: int) -> HttpResponse:
    own, decision = inbox.read_overruled(member, label_id)
    context = staged(member, own.pair) | _counts(member)
    return show_part(
        request,
        member,
        "An overruled label",
        "inbox/label.html",
        own=own,
        decision=decision,
        **context,
    )


@study_view(Role.ANNOTATOR, work=True)
def read_question(request: HttpRequest, member: Member, question_id: int) -> HttpResponse:
    question = inbox.read_question(member, question_id)
    context = staged(member, question.lease.pair) | _counts(member)
    return show_part(
        request, member, "Your question", "inbox/question.html", question=question, **context
    )


@study_view(Role.ANNOTATOR, methods=GET_POST, work=True)
def ask(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    if request.method == "POST":
        questions.ask(member, token, request.POST.get("text", ""))
        messages.success(request, "Sent. The answer will come to your inbox.")
        return go_to(request, member, "label")
    pair = leases.find_lease(member, token).pair
    return show_part(request, member, "Ask an expert", "inbox/ask.html", **staged(member, pair))


@study_view(Role.EXPERT)
def expert_list(request: HttpRequest, member: Member) -> HttpResponse:
    answered = "answered" in request.GET
    if answered:
        rows = questions.for_expert(member).exclude(answered_at=None).order_by("-answered_at")
    else:
        rows = questions.waiting(member)
    page = paginate(request, rows.select_related(*_LEASED_PAIR))
    # A question and its answer say what others think of the pair.
    access.reveal(member, (question.lease.pair for question in page))
    return show(request, member, "inbox/questions.html", page=page, answered=answered)


@study_view(Role.EXPERT, methods=GET_POST, work=True)
def answer(request: HttpRequest, member: Member, question_id: int) -> HttpResponse:
    if request.method == "POST":
        questions.answer(member, question_id, request.POST.get("text", ""))
        messages.success(request, "Your answer was sent.")
        if following := questions.waiting(member).first():
            return go_to(request, member, "question", following.pk)
        return go_to(request, member, "questions")
    question = questions.open_question(member, question_id)
    pair = question.lease.pair
    return show_part(
        request,
        member,
        "Answer a question",
        "inbox/answer.html",
        question=question,
        own=pair.labels.filter(member=question.lease.member, current=True).first(),
        decision=pair.decisions.filter(current=True).first(),
        **staged(member, pair),
    )


def _counts(member: Member) -> dict[str, Any]:
    unread, answers = inbox.unread_count(member), inbox.unread_answers(member).count()
    return {"unread": unread, "unread_answers": answers, "unread_labels": unread - answers}


urlpatterns = [
    path("inbox/", overruled_list, name="inbox"),
    path("inbox/next/", next_unread, name="inbox-next"),
    path("inbox/labels/<int:label_id>/", read_label, name="inbox-label"),
    path("inbox/questions/", question_list, name="inbox-questions"),
    path("inbox/questions/<int:question_id>/", read_question, name="inbox-question"),
    path("label/<uuid:token>/ask/", ask, name="ask"),
    path("questions/", expert_list, name="questions"),
    path("questions/<int:question_id>/", answer, name="question"),
]
