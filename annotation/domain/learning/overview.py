"""What an admin is told of the study's models. No model is imported here."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from annotation.domain import access
from annotation.domain.learning import choosing
from annotation.models import Job, Member, Role, TrainedModel
from annotation.models.learning import Measurement, Outlook, Pin

# The share of all contradictions that must surely be found before the page says to stop.
ENOUGH = 0.95

_CURVE_POINTS = 30
_LATEST_REFITS = 3
_LEARNING_JOBS = ("classifier", "tagger", "shortlist", "assess", "measure", "tag")


@dataclass(frozen=True)
class Standing:
    """One kind of model. `model` is the one in use, or None for the starter."""

    kind: TrainedModel.Kind
    model: TrainedModel | None
    pin: Pin | None
    latest: TrainedModel | None
    can_roll_back: bool


@dataclass(frozen=True)
class Prospect:
    """Contradictions among the `pairs` that nobody has labelled, beside those `found`."""

    pairs: int
    found: int
    expected: float
    low: float
    high: float

    @property
    def share_found(self) -> float:
        return self._share(self.expected)

    @property
    def least_share_found(self) -> float:
        return self._share(self.high)

    @property
    def most_share_found(self) -> float:
        return self._share(self.low)

    @property
    def can_stop(self) -> bool:
        return self.least_share_found >= ENOUGH

    @property
    def pairs_for_each(self) -> int:
        """How many unlabelled pairs there are to one contradiction."""
        return round(self.pairs / max(self.expected, 1))

    def _share(self, remaining: float) -> float:
        return self.found / (self.found + remaining) if remaining else 1.0


def standing(member: Member, kind: TrainedModel.Kind) -> Standing:
    access.require(member, Role.ADMIN)
    study = member.study
    model = choosing.in_use(study, kind)
    pin = study.pins.select_related("set_by").filter(kind=kind).first()
    # Before the first trained classifier or tagger came the starter.
    earlier = model and (kind != TrainedModel.Kind.FAST or choosing.predecessor(model))
    return Standing(kind, model, pin, choosing.usable(study, kind).first(), bool(earlier))


def runs(member: Member) -> QuerySet[Job]:
    """Latest first. Refits are frequent, so only the last few are listed."""
    access.require(member, Role.ADMIN)
    jobs = member.study.jobs.order_by("-id")
    refits = jobs.filter(kind="refit").values("pk")[:_LATEST_REFITS]
    unfinished = Q(state__in=[Job.State.QUEUED, Job.State.RUNNING])
    listed = jobs.filter(Q(kind__in=_LEARNING_JOBS) | Q(pk__in=refits) | unfinished)
    return listed.annotate(active=unfinished).order_by("-active", "-id").select_related("model")


def second_opinions(member: Member) -> int:
    """How many waiting pairs the full classifier in use has scored."""
    access.require(member, Role.ADMIN)
    return choosing.opinions(member.study).filter(pair__needed__gt=0, pair__votes=0).count()


def outlook(member: Member) -> Outlook | None:
    access.require(member, Role.ADMIN)
    return Outlook.objects.filter(study=member.study).first()


def prospect(latest: Outlook) -> Prospect | None:
    """None while the random slice is too small for an estimate."""
    estimate = latest.remaining
    if estimate["value"] is None:
        return None
    return Prospect(
        estimate["n"], latest.found, estimate["value"], estimate["low"], estimate["high"]
    )


def curve(member: Member, kind: TrainedModel.Kind) -> list[TrainedModel]:
    """Scored models by their number of labels: the latest at each, thinned evenly."""
    access.require(member, Role.ADMIN)
    scored = member.study.trained_models.filter(kind=kind, scores__has_key="average_precision")
    latest = sorted(dict(scored.order_by("id").values_list("trained_on", "pk")).items())
    step = max(1, -(-len(latest) // _CURVE_POINTS))
    chosen = [pk for _, pk in latest[::-step]]
    return list(TrainedModel.objects.filter(pk__in=chosen).order_by("trained_on"))


def measurements(member: Member) -> list[Measurement]:
    """The latest measurement of each model."""
    access.require(member, Role.ADMIN)
    return list({one.name: one for one in member.study.measurements.order_by("id")}.values())
