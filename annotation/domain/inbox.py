"""What the experts have told an annotator: labels that they overruled, and their answers."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from annotation.domain import access, questions
from annotation.domain.errors import NotFoundError
from annotation.models import Decision, Label, Member, Provenance, Role, Value
from annotation.models.quality import Question, ReadDecision


def overruled(member: Member) -> QuerySet[Label]:
    """The member's labels that differ from an expert's decision, unread and latest first.

    Each has `unread`, `decision_id`, `decided`, `decided_at` and `reason`. A hidden check is never
    among them. Reveal the pairs of those that are shown.
    """
    access.require(member, Role.ANNOTATOR)
    standing = Q(
        pair__decisions__current=True,
        pair__decisions__provenance__in=[Provenance.EXPERT, Provenance.GOLD],
        pair__decisions__value__in=[Value.C, Value.N],
    )
    ordinary = (Label.Source.QUEUE, Label.Source.IMPORTED)
    read = ReadDecision.objects.filter(member=member, decision=OuterRef("decision_id"))
    return (
        member.labels.filter(standing, current=True, voided=False, source__in=ordinary)
        .annotate(
            decision_id=F("pair__decisions__pk"),
            decided=F("pair__decisions__value"),
            decided_at=F("pair__decisions__created_at"),
            reason=F("pair__decisions__reason"),
        )
        .annotate(unread=~Exists(read))
        .exclude(value=F("decided"))
        .exclude(pair__paper__in=member.bars.values("paper"))
        .order_by("-unread", "-decided_at", "-id")
    )


def unread_count(member: Member) -> int:
    """Unread decisions and answers, in one query. Nought for someone who is no annotator."""
    if not (member.active and member.is_annotator):
        return 0
    labels = overruled(member).filter(Q(unread=True)).order_by().values("pk")
    return labels.union(unread_answers(member).values("pk"), all=True).count()


def next_unread(member: Member) -> Label | Question | None:
    return unread_answers(member).first() or overruled(member).filter(Q(unread=True)).first()


def read_overruled(member: Member, label_id: int) -> tuple[Label, Decision]:
    label = overruled(member).filter(pk=label_id).first()
    decision = label.pair.decisions.filter(current=True).first() if label else None
    if label is None or decision is None:
        raise NotFoundError("That is not in your inbox.")
    access.reveal(member, [label.pair])
    ReadDecision.objects.get_or_create(member=member, decision=decision)
    return label, decision


def read_question(member: Member, question_id: int) -> Question:
    question = questions.asked_by(member).filter(pk=question_id).first()
    if question is None:
        raise NotFoundError("That is not in your inbox.")
    if question.answered_at:
        Question.objects.filter(pk=question.pk).update(answer_read=True)
    return question


def unread_answers(member: Member) -> QuerySet[Question]:
    return questions.asked_by(member).filter(answer_read=False).exclude(answered_at=None)
