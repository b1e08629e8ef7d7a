"""Taking the rounds. Round one teaches, round two tests, and a retake is round two again."""

from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotation.domain import access, audit, bars, hours
from annotation.domain.answers import Answer
from annotation.domain.errors import NotFoundError, NoWorkError, RuleError
from annotation.domain.gold.steps import first_step
from annotation.domain.gold.supply import Amount, round_amount
from annotation.domain.queue.serving import DECISION
from annotation.domain.training import results, selection
from annotation.models import Bar, Member, Pair, Paper, Role, Value
from annotation.models.training import Exercise, TrainingRound


def next_number(member: Member) -> int:
    """Which round the member is in, or would start."""
    return 2 if member.training_rounds.exclude(finished_at=None).exists() else 1


def missing_gold(member: Member) -> Amount:
    """The gold that must be added before the member can start or finish their next round."""
    if round_ := _unfinished(member):
        spoiled = list(_spoiled(member, round_).values_list("expected", flat=True))
        wanted = Amount(spoiled.count(Value.C), spoiled.count(Value.N))
    else:
        wanted = round_amount(member.study, next_number(member))
    return wanted - Amount.of(selection.fresh(member))


def require_fit_to_train(member: Member) -> None:
    access.require(member, Role.ANNOTATOR)
    if member.paused:
        raise NoWorkError("An admin has paused your work. Your answers so far are kept.")
    hours.require_time_left(member)


@transaction.atomic
def start(member: Member) -> TrainingRound:
    """Begin the member's next round with fresh pairs, or return the one that they are in."""
    member = access.lock(member)
    require_fit_to_train(member)
    if round_ := _unfinished(member):
        return round_
    if member.qualification == Member.Qualification.PASSED:
        raise RuleError("You have already passed the training.")
    study, number = member.study, next_number(member)
    choices = selection.choose(member, round_amount(study, number), number=number)
    round_ = member.training_rounds.create(
        number=number, pass_percent_c=study.pass_percent_c, pass_percent_n=study.pass_percent_n
    )
    Exercise.objects.bulk_create(
        Exercise(round=round_, pair_id=choice.pair, expected=choice.label) for choice in choices
    )
    # All at once, so that none comes as a hidden check to someone who labels between exercises.
    access.reveal(member, (Pair(pk=choice.pair) for choice in choices))
    return round_


@transaction.atomic
def next_exercise(member: Member) -> Exercise | None:
    """The first unanswered pair of the member's round. None if they are in no round."""
    member = access.lock(member)
    require_fit_to_train(member)
    round_ = _unfinished(member)
    if round_ is None:
        return None
    exercise = round_.exercises.filter(value="").earliest("id")
    if _spoiled(member, round_).filter(pk=exercise.pk).exists():
        exercise = _replace(member, exercise)
    answered = Pair.objects.filter(pk__in=round_.exercises.exclude(value="").values("pair"))
    exercise.step = max(exercise.step, first_step(exercise.pair, answered))
    return exercise


def reach_step(member: Member, token: UUID, step: int) -> None:
    access.require(member, Role.ANNOTATOR)
    step = min(step, DECISION)
    Exercise.objects.filter(round__member=member, token=token, step__lt=step).update(step=step)


@transaction.atomic
def submit(member: Member, token: UUID, answer: Answer) -> Exercise:
    """Answer an exercise. The first answer stands, and repeating it changes nothing."""
    answer = answer.checked()
    member = access.lock(member)
    exercise = _find(member, token)
    if exercise.value == answer.value:
        return exercise
    if exercise.value:
        raise RuleError(f"You have already answered this pair {exercise.get_value_display()}.")
    exercise.value, exercise.severity, exercise.basis = answer.value, answer.severity, answer.reason
    exercise.step = DECISION
    exercise.save(update_fields=["value", "severity", "basis", "step"])
    if not exercise.round.exercises.filter(value="").exists():
        _finish(member, exercise.round)
    return exercise


@transaction.atomic
def undo(member: Member, token: UUID) -> None:
    """Take back an answer of which the member has been told nothing."""
    member = access.lock(member)
    require_fit_to_train(member)
    exercise = _find(member, token)
    if _told(exercise.round):
        raise RuleError("You have seen the right answer, so yours can no longer change.")
    Exercise.objects.filter(pk=exercise.pk).update(value="", severity="", basis="")


def latest_undoable(member: Member, round_: TrainingRound) -> UUID | None:
    if _told(round_):
        return None
    answered = results.exercises_of(member).filter(round=round_).exclude(value="")
    return answered.order_by("id").values_list("token", flat=True).last()


def feedback(member: Member, token: UUID) -> Exercise:
    """An answered exercise with its `explanation`: at once in round one, at the end of two."""
    exercise = _find(member, token)
    if not (exercise.value and _told(exercise.round)):
        raise NotFoundError("There is no feedback on that pair yet.")
    return exercise


def paper_of(member: Member, token: UUID) -> Paper:
    return _find(member, token).pair.paper


def step_back(member: Member, token: UUID, *, reason: str = "") -> Bar:
    """Bar the member from an exercise's paper. Fresh pairs replace its unanswered ones."""
    return bars.place(member, paper_of(member, token), by=member, reason=reason)


def _told(round_: TrainingRound) -> bool:
    return round_.number == 1 or round_.finished_at is not None


def _unfinished(member: Member) -> TrainingRound | None:
    return member.training_rounds.filter(finished_at=None).first()


def _find(member: Member, token: UUID) -> Exercise:
    exercise = results.exercises_of(member).filter(token=token).first()
    if exercise is None:
        raise NotFoundError("That pair is not in your training, or is no longer open to you.")
    return exercise


def _spoiled(member: Member, round_: TrainingRound) -> QuerySet[Exercise]:
    """Unanswered exercises whose gold has changed, or whose paper the member is now barred from."""
    changed = Q(pair__gold=False) | ~Q(pair__label=F("expected"))
    barred = Q(pair__paper__in=member.bars.values("paper"))
    return round_.exercises.filter(changed | barred, value="")


def _replace(member: Member, spoiled: Exercise) -> Exercise:
    """Put a fresh pair of the same class in its place, under a token that no old tab holds."""
    amount = Amount(c=1) if spoiled.expected == Value.C else Amount(n=1)
    (choice,) = selection.choose(member, amount, number=spoiled.round.number)
    exercise = Exercise(spoiled.pk, round=spoiled.round, pair_id=choice.pair, expected=choice.label)
    exercise.save()
    access.reveal(member, [exercise.pair])
    return exercise


def _finish(member: Member, round_: TrainingRound) -> None:
    round_.finished_at = timezone.now()
    round_.save(update_fields=["finished_at"])
    if round_.number == 1:
        return
    result = results.of_round(round_.pk)
    if result.passed:
        member.qualification = Member.Qualification.PASSED
        member.save(update_fields=["qualification"])
    action = "passed training" if result.passed else "did not pass training"
    audit.record(member, action, f"C: {result.c}; N: {result.n}")
