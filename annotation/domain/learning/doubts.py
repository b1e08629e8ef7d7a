"""Second looks: final labels that the fast learner strongly doubts, to keep or reopen."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from annotation.domain import access, adjudication, audit, hours, jobs
from annotation.domain.errors import RuleError
from annotation.domain.learning import examples
from annotation.domain.queue.visits import CHECK
from annotation.models import Job, Label, Member, Role
from annotation.models.learning import Doubt
from corpus.splits import TRAIN


def offered(member: Member) -> QuerySet[Doubt]:
    """What this expert may review, most doubted first. Call `reveal` on those that are shown."""
    access.require(member, Role.EXPERT)
    pair = OuterRef("pair")
    doubts = Doubt.objects.filter(
        # Their gold would tell the member which of their work was a hidden check.
        ~Exists(member.leases.filter(pair=pair, strategy=CHECK)),
        ~Exists(member.labels.filter(pair=pair, source=Label.Source.CHECK)),
        pair__study=member.study,
        pair__withdrawn=False,
        pair__label=F("label"),
        reviewed_by=None,
    ).exclude(pair__paper__in=member.bars.values("paper"))
    if not member.study.experts_decide_own:
        own = member.labels.filter(source__in=[Label.Source.QUEUE, Label.Source.IMPORTED])
        doubts = doubts.filter(~Exists(own.filter(pair=pair)))
    return doubts.order_by("chance", "id")


def reveal(member: Member, doubts: Iterable[Doubt]) -> None:
    access.reveal(member, [doubt.pair for doubt in doubts])


@transaction.atomic
def keep(member: Member, pair_id: int) -> None:
    """Let the label stand, and never offer it again."""
    if doubt := _review(member, pair_id):
        audit.record(member, "kept a doubted label", doubt.label.upper(), pair=doubt.pair)


@transaction.atomic
def reopen(member: Member, pair_id: int) -> None:
    """Send the pair back to the experts. If they give the same label, it is not offered again."""
    if _review(member, pair_id):
        adjudication.reopen(member, pair_id, reason="The model doubted its label.")


def look_again(member: Member) -> Job:
    """Ask for the labels to be assessed now."""
    access.require(member, Role.EXPERT, Role.ADMIN)
    labels = examples.settled(member.study, TRAIN).count()
    return jobs.request(member.study, "assess", arguments={"labels": labels}, by=member)


def latest_assessment(member: Member) -> Job | None:
    access.require(member, Role.EXPERT, Role.ADMIN)
    return member.study.jobs.filter(kind="assess").order_by("-id").first()


def _review(member: Member, pair_id: int) -> Doubt | None:
    """Mark the doubt as reviewed. None if the member has done so already, as by a double click."""
    member = access.lock(member)
    access.require(member, Role.EXPERT)
    pair = access.find_pair(member, pair_id, for_update=True)
    doubt = offered(member).filter(pair=pair).first()
    if doubt is None:
        if pair.doubts.filter(reviewed_by=member).exists():
            return None
        raise RuleError("That label no longer waits for a second look.")
    doubt.reviewed_by = member
    doubt.save(update_fields=["reviewed_by"])
    access.reveal(member, [pair])
    hours.note_activity(member)
    return doubt
