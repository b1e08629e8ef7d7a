"""Whether a person may work: pausing them, and waiving or requiring their training."""

from django.db import transaction

from annotation.domain import access, audit, members
from annotation.domain.errors import RuleError
from annotation.domain.quality.monitoring import find_person
from annotation.domain.queue import leases
from annotation.models import Member


@transaction.atomic
def set_paused(member: Member, person_id: int, *, paused: bool) -> Member:
    """Pause a person, freeing the pair that they hold, or let them resume."""
    person = access.lock(find_person(member, person_id))
    if person.paused != paused:
        person.paused = paused
        person.save(update_fields=["paused"])
        if paused:
            members.release_work(person)
        audit.record(member, "paused a person" if paused else "resumed a person", person.name)
    return person


@transaction.atomic
def waive_training(member: Member, person_id: int) -> Member:
    person = access.lock(find_person(member, person_id))
    if person.qualification == Member.Qualification.PENDING:
        person.qualification = Member.Qualification.WAIVED
        person.save(update_fields=["qualification"])
        audit.record(member, "waived training", person.name)
    return person


@transaction.atomic
def require_training(member: Member, person_id: int) -> Member:
    """Take back a pass or a waiver: the person labels again once they have passed round two."""
    person = access.lock(find_person(member, person_id))
    if not member.study.training_required:
        raise RuleError("This study does not ask for training. Turn that on in its settings first.")
    if person.qualification != Member.Qualification.PENDING:
        person.qualification = Member.Qualification.PENDING
        person.save(update_fields=["qualification"])
        leases.release(person)
        audit.record(member, "required training", person.name)
    return person
