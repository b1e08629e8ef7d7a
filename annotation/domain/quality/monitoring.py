"""What an admin sees of each annotator's training, hidden checks and speed."""

import statistics
from collections import defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from annotation.domain import access
from annotation.domain.errors import NotFoundError
from annotation.domain.gold.supply import Amount
from annotation.domain.quality import flags
from annotation.domain.quality.scores import Score
from annotation.domain.training import results, rounds, selection
from annotation.models import Label, Member, Role, Value
from annotation.models.training import TrainingRound

SPEED_WINDOW = 200


@dataclass(frozen=True)
class Record:
    person: Member
    training: list[results.Result]
    # The gold that they lack for a round that they must take.
    missing_gold: Amount
    # None for the viewer.
    gold_left: int | None
    checks: Score
    checks_c: Score
    checks_n: Score
    median_seconds: float | None
    flags: list[flags.Flag]


def overview(member: Member) -> list[Record]:
    """Everyone who labels or has labelled, those with flags first."""
    access.require(member, Role.ADMIN)
    people = member.study.members.all()
    people = people.filter(pk__in=[x.pk for x in people if x.is_annotator or _has_votes(x)])
    return sorted(_records(member, people), key=lambda record: not record.flags)


def record_of(member: Member, person_id: int) -> Record:
    person = find_person(member, person_id)
    return _records(member, member.study.members.filter(pk=person.pk))[0]


def find_person(member: Member, person_id: int) -> Member:
    access.require(member, Role.ADMIN)
    person = member.study.members.filter(pk=person_id).first()
    if person is None:
        raise NotFoundError("There is no such person in this study.")
    return person


def _has_votes(person: Member) -> bool:
    return person.labels.exclude(source=Label.Source.GOLD).exists()


def _records(viewer: Member, people: QuerySet[Member]) -> list[Record]:
    training = defaultdict(list)
    for result in results.of_rounds(TrainingRound.objects.filter(member__in=people)):
        training[result.round.member_id].append(result)
    # The viewer's own score would rise after a hidden check, and so give it away.
    checks = _checks(people.exclude(pk=viewer.pk))
    return [_record(viewer, x, training[x.pk], checks[x.pk]) for x in people.order_by("name")]


def _checks(people: QuerySet[Member]) -> defaultdict[int, list[flags.Check]]:
    """Each person's blind answers to checks, judged by today's gold. A CON is not right."""
    labels = Label.objects.filter(source=Label.Source.CHECK, counted=False, member__in=people)
    labels = labels.filter(blind=True, voided=False, pair__gold=True).order_by("created_at", "id")
    checks = defaultdict(list)
    for person, value, gold, at in labels.values_list(
        "member", "value", "pair__label", "created_at"
    ):
        checks[person].append(flags.Check(gold, value == gold, at))
    return checks


def _timings(person: Member) -> list[flags.Timing]:
    labels = person.labels.filter(voided=False).exclude(seconds=None).order_by("-created_at")
    rows = labels.values_list("seconds", "created_at")[:SPEED_WINDOW]
    return [flags.Timing(seconds or 0.0, at) for seconds, at in rows][::-1]


def _record(
    viewer: Member, person: Member, training: list[results.Result], checks: list[flags.Check]
) -> Record:
    study, timings = viewer.study, _timings(person)
    raised = (
        flags.falling_accuracy(checks),
        flags.low_accuracy(checks, gold=Value.C, percent=study.pass_percent_c),
        flags.low_accuracy(checks, gold=Value.N, percent=study.pass_percent_n),
        flags.implausible_speed(timings),
    )
    untrained = study.training_required and person.qualification == Member.Qualification.PENDING
    must_train = untrained and person.is_annotator and person.active and person.user_id
    return Record(
        person=person,
        training=training,
        missing_gold=rounds.missing_gold(person) if must_train else Amount(),
        # It falls as a hidden check is served, and so before that is answered.
        gold_left=None if person == viewer else selection.fresh(person).count(),
        checks=Score.of([check.right for check in checks]),
        checks_c=Score.of([check.right for check in checks if check.gold == Value.C]),
        checks_n=Score.of([check.right for check in checks if check.gold == Value.N]),
        median_seconds=statistics.median(x.seconds for x in timings) if timings else None,
        flags=[flag for flag in raised if flag],
    )
