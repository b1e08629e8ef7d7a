"""Which model of each kind is in use. With none, the starter is."""

from django.db import transaction
from django.db.models import QuerySet

from annotation.domain import access, audit, jobs
from annotation.domain.errors import NotFoundError, RuleError
from annotation.models import Member, Role, Study, TrainedModel
from annotation.models.learning import Opinion, Pin

Kind = TrainedModel.Kind

# The job that brings the queue up to date with another model of the kind.
_FOLLOW_UP = {Kind.FAST: "refit", Kind.FULL: "shortlist"}


def in_use(study: Study, kind: Kind) -> TrainedModel | None:
    return study.trained_models.filter(kind=kind, in_use=True).first()


def is_pinned(study: Study, kind: Kind) -> bool:
    return study.pins.filter(kind=kind).exists()


def usable(study: Study, kind: Kind) -> QuerySet[TrainedModel]:
    """The models whose weights are still kept, latest first."""
    return study.trained_models.filter(kind=kind, weights__isnull=False).order_by("-id")


def opinions(study: Study) -> QuerySet[Opinion]:
    """The scores that the full classifier in use has given."""
    return Opinion.objects.filter(pair__study=study, model=in_use(study, Kind.FULL))


def predecessor(model: TrainedModel) -> TrainedModel | None:
    """The latest earlier model that has been in use, and can be again."""
    return usable(model.study, Kind(model.kind)).filter(has_served=True, pk__lt=model.pk).first()


@transaction.atomic
def promote(model: TrainedModel) -> bool:
    """Put a new model to use unless its kind is pinned, and say whether it took over."""
    access.lock_study(model.study)
    if is_pinned(model.study, Kind(model.kind)):
        return False
    _switch(model.study, Kind(model.kind), model)
    return True


@transaction.atomic
def pin(member: Member, kind: Kind, model_id: int | None) -> None:
    """Use this model, or the starter, until it is unpinned."""
    _pin(member, kind, model_id, "pinned a model")


@transaction.atomic
def roll_back(member: Member, kind: Kind, model_id: int) -> None:
    """Pin the model that served before this one. Naming it makes the request safe to repeat."""
    access.require(member, Role.ADMIN)
    model = member.study.trained_models.filter(kind=kind, pk=model_id).first()
    if model is None:
        raise NotFoundError("There is no such model in this study.")
    earlier = predecessor(model)
    if earlier is None and kind == Kind.FAST:
        raise RuleError("No earlier fast learner is kept.")
    _pin(member, kind, earlier.pk if earlier else None, "rolled back a model")


@transaction.atomic
def unpin(member: Member, kind: Kind) -> None:
    """Let new models take over again."""
    access.require(member, Role.ADMIN)
    access.lock_study(member.study)
    if member.study.pins.filter(kind=kind).delete()[0]:
        audit.record(member, "unpinned a model", kind.label.lower())
        if kind == Kind.FAST:
            jobs.request(member.study, "refit", by=member)


def _pin(member: Member, kind: Kind, model_id: int | None, action: str) -> None:
    access.require(member, Role.ADMIN)
    study = member.study
    access.lock_study(study)
    model = None if model_id is None else usable(study, kind).filter(pk=model_id).first()
    if model is None and (model_id is not None or kind == Kind.FAST):
        raise RuleError("That model is not kept. Choose one from the list.")
    changed = model != in_use(study, kind)
    if not changed and is_pinned(study, kind):
        return
    _switch(study, kind, model)
    Pin.objects.update_or_create(study=study, kind=kind, defaults={"set_by": member})
    audit.record(member, action, f"now using {model or f'the starter {kind.label}'}".lower())
    if changed and kind in _FOLLOW_UP:
        jobs.request(study, _FOLLOW_UP[kind], by=member)


def _switch(study: Study, kind: Kind, model: TrainedModel | None) -> None:
    study.trained_models.filter(kind=kind, in_use=True).update(in_use=False)
    if model:
        model.in_use = model.has_served = True
        model.save(update_fields=["in_use", "has_served"])
