"""What a pair's votes and decision amount to. Nothing else sets a pair's state."""

import statistics
from collections.abc import Sequence
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Decision, Label, Lease, Pair, Provenance, Severity, Value, writing
from annotation.models.prepared import Prepared, Slot

DERIVED = ("votes", "needed", "state", "label", "severity", "provenance", "gold", "settled_at")


def derive(
    pair: Pair, votes: Sequence[Label], decision: Decision | None, *, now: datetime | None = None
) -> None:
    """Set the pair's derived fields, without saving."""
    before = pair.label
    pair.votes = len(votes)
    pair.needed = 0 if decision or pair.withdrawn else max(pair.quota - len(votes), 0)
    pair.label = pair.severity = pair.provenance = ""
    values = {vote.value for vote in votes}
    if decision:
        _follow(pair, decision)
    elif pair.withdrawn:
        pair.state = Pair.State.WITHDRAWN
    elif Value.CON in values or len(values) > 1:
        # It also stays in the queue until it is full: kappa needs the labels that CON meets.
        pair.state = Pair.State.CONFLICT
    elif pair.needed:
        pair.state = Pair.State.OPEN
    else:
        pair.state, pair.label = Pair.State.SETTLED, values.pop()
        pair.provenance = Provenance.AGREED if len(votes) > 1 else Provenance.SINGLE
        pair.severity = _middle_severity(votes)
    pair.gold = pair.provenance == Provenance.GOLD
    if pair.label != before:
        pair.settled_at = (now or timezone.now()) if pair.label else None


def settle(pair: Pair) -> None:
    """Bring a locked pair up to date with its labels and its decision."""
    labels = _standing_labels(pair)
    votes = [label for label in labels if label.counted]
    decision = _standing_decision.first(pair)
    late = [x for x in labels if not x.counted and x.blind and x.source == Label.Source.QUEUE]
    if late and decision is None:
        # A place has come free, so work that is already paid for fills it.
        room = pair.quota - len(votes) - live_leases().filter(pair=pair).count()
        admitted = late[: max(room, 0)]
        Label.objects.filter(pk__in=[label.pk for label in admitted]).update(counted=True)
        votes += admitted
    derive(pair, votes, decision)
    writing.update(pair, *DERIVED)


def live_leases(now: datetime | None = None) -> QuerySet[Lease]:
    """The leases that hold a place on their pairs."""
    return Lease.objects.filter(state=Lease.State.HELD, expires_at__gt=now or timezone.now())


def replace_decision(decision: Decision) -> None:
    """Make an unsaved decision the one that stands on its locked pair."""
    decision.pair.decisions.filter(current=True).update(current=False)
    decision.save()
    settle(decision.pair)


@Prepared
def _standing_labels(pair: Slot) -> QuerySet[Label]:
    return Label.objects.filter(pair=pair, current=True, voided=False).order_by("id")


@Prepared
def _standing_decision(pair: Slot) -> QuerySet[Decision]:
    return Decision.objects.filter(pair=pair, current=True)


def _follow(pair: Pair, decision: Decision) -> None:
    if decision.value == Decision.Outcome.CON:
        pair.state = Pair.State.CONFLICT
    elif decision.value == Decision.Outcome.EXCLUDED:
        pair.state = Pair.State.EXCLUDED
    else:
        pair.state, pair.label = Pair.State.SETTLED, decision.value
        pair.severity, pair.provenance = decision.severity, decision.provenance


def _middle_severity(votes: Sequence[Label]) -> str:
    """The median of the severities given, and the milder of two."""
    ranks = [Severity.values.index(vote.severity) for vote in votes if vote.severity]
    return Severity.values[statistics.median_low(ranks)] if ranks else ""
