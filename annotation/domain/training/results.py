"""How a person did in their training rounds."""

from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet

from annotation.domain import access
from annotation.domain.errors import NotFoundError
from annotation.domain.gold.promoting import explanation_of
from annotation.domain.quality.scores import Score
from annotation.models import Member, Role, Value
from annotation.models.training import Exercise, TrainingRound


@dataclass(frozen=True)
class Result:
    """A round's progress. It has scores only once it is finished, so that none can be watched."""

    round: TrainingRound
    answered: int
    size: int
    c: Score | None
    n: Score | None

    @property
    def passed(self) -> bool:
        """Both marks are needed, so that one answer to everything fails. Round one has no pass."""
        if self.round.number == 1 or self.c is None or self.n is None:
            return False
        marks = self.round
        return self.c.reaches(marks.pass_percent_c) and self.n.reaches(marks.pass_percent_n)


def of_rounds(rounds: QuerySet[TrainingRound]) -> list[Result]:
    """The rounds' results, earliest first."""
    c, n = (Q(expected=value) for value in (Value.C, Value.N))
    right = Q(value=F("expected"))
    tallies = (
        Exercise.objects.filter(round__in=rounds)
        .values_list("round")
        .annotate(
            answered=Count("pk", filter=~Q(value="")),
            right_c=Count("pk", filter=c & right),
            all_c=Count("pk", filter=c),
            right_n=Count("pk", filter=n & right),
            all_n=Count("pk", filter=n),
        )
    )
    ordered = list(rounds.order_by("id"))
    by_round = {pk: counts for pk, *counts in tallies}
    return [_result(round_, *by_round[round_.pk]) for round_ in ordered]


def of_round(round_id: int) -> Result:
    return of_rounds(TrainingRound.objects.filter(pk=round_id))[0]


def own(member: Member) -> list[Result]:
    access.require(member, Role.ANNOTATOR)
    return of_rounds(member.training_rounds.all())


def review(member: Member, round_id: int) -> tuple[Result, QuerySet[Exercise]]:
    """One of the member's finished rounds, and its exercises with their `explanation`."""
    access.require(member, Role.ANNOTATOR)
    if not member.training_rounds.filter(pk=round_id).exclude(finished_at=None).exists():
        raise NotFoundError("You have finished no such round.")
    return of_round(round_id), exercises_of(member).filter(round=round_id).order_by("id")


def exercises_of(member: Member) -> QuerySet[Exercise]:
    """The member's exercises, but for papers that they have since been barred from."""
    access.require(member, Role.ANNOTATOR)
    exercises = Exercise.objects.filter(round__member=member)
    exercises = exercises.exclude(pair__paper__in=member.bars.values("paper"))
    return exercises.annotate(explanation=explanation_of("pair")).select_related(
        "round", "pair__paper", "pair__first", "pair__second"
    )


def _result(
    round_: TrainingRound, answered: int, right_c: int, all_c: int, right_n: int, all_n: int
) -> Result:
    if round_.finished_at is None:
        return Result(round_, answered, all_c + all_n, None, None)
    return Result(round_, answered, all_c + all_n, Score(right_c, all_c), Score(right_n, all_n))
