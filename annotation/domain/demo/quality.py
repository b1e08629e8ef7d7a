"""Invented questions, training answers and a gold draw, so that those pages have something on."""

from annotation.domain import questions
from annotation.domain.answers import Answer
from annotation.domain.gold import drawing
from annotation.domain.queue import leases
from annotation.domain.training import rounds
from annotation.models import Member, Study, Value


def add_to_demo(study: Study) -> None:
    expert, asker = (study.members.get(name=name) for name in ("expert", "annotator-2"))
    _practise(asker)
    _ask(asker, expert)
    drawing.draw(expert, 1)


def _practise(member: Member) -> None:
    """Take round one, with a few mistakes."""
    round_ = rounds.start(member)
    for number, exercise in enumerate(round_.exercises.order_by("id")):
        rounds.submit(member, exercise.token, Answer(exercise.expected if number % 4 else Value.N))


def _ask(asker: Member, expert: Member) -> None:
    """Ask twice about a pair, and skip it. One question is answered."""
    if lease := leases.next_lease(asker):
        first = questions.ask(asker, lease.token, "Must both comments be about the same section?")
        reply = "They must be about the same thing. A verdict on the whole paper covers its parts."
        questions.answer(expert, first.pk, reply)
        questions.ask(asker, lease.token, "Does a hedged remark count as a verdict?")
        leases.skip(asker, lease.token)
