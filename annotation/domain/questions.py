"""Annotators' questions, and the experts' answers. An asker's side is the same for every pair."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.domain import access, audit
from annotation.domain.answers import checked_text
from annotation.domain.errors import NotFoundError, RuleError
from annotation.domain.gold.drawing import require_fit_to_work
from annotation.domain.queue import leases
from annotation.models import Member, Role
from annotation.models.quality import Question


@transaction.atomic
def ask(member: Member, token: UUID, text: str) -> Question:
    """Ask about a pair that was served to the member. Sending it twice asks once."""
    text = checked_text(text)
    lease = leases.find_lease(access.lock(member), token)
    if not text:
        raise RuleError("Write your question first.")
    question, _ = lease.questions.get_or_create(text=text, answered_at=None)
    return question


def asked_by(member: Member) -> QuerySet[Question]:
    return Question.objects.filter(lease__in=leases.leases_of(member))


def for_expert(member: Member) -> QuerySet[Question]:
    """The questions that this expert may read: not their own, nor those on barred papers."""
    access.require(member, Role.EXPERT)
    questions = Question.objects.filter(lease__member__study=member.study)
    questions = questions.exclude(lease__member=member)
    questions = questions.exclude(lease__pair__paper__in=member.bars.values("paper"))
    return questions.select_related("lease__member", "answered_by")


def waiting(member: Member) -> QuerySet[Question]:
    return for_expert(member).filter(answered_at=None).order_by("id")


def open_question(member: Member, question_id: int) -> Question:
    """A question for an expert to answer, who may then be shown the pair's labels."""
    require_fit_to_work(member)
    question = _find(member, question_id)
    access.reveal(member, [question.lease.pair])
    return question


@transaction.atomic
def answer(member: Member, question_id: int, text: str) -> Question:
    """Answer a question. The asker's later labels for its pair are then not blind."""
    text = checked_text(text)
    asker = access.lock(_find(member, question_id).lease.member)
    question = _find(member, question_id)
    if not text:
        raise RuleError("Write your answer first.")
    if question.answered_by:
        if (question.answered_by, question.answer) == (member, text):
            return question
        raise RuleError(f"{question.answered_by.name} has already answered this question.")
    question.answer, question.answered_by, question.answered_at = text, member, timezone.now()
    question.save(update_fields=["answer", "answered_by", "answered_at"])
    access.reveal(asker, [question.lease.pair])
    audit.record(member, "answered a question", f"from {asker.name}", pair=question.lease.pair)
    return question


def _find(member: Member, question_id: int) -> Question:
    question = for_expert(member).filter(pk=question_id).first()
    if question is None:
        raise NotFoundError("There is no such question for you in this study.")
    return question
