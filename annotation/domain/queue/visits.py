"""Which paper an annotator opens next.

In order: a hidden check if one is due; pairs that others have begun, those that lack one label
first; the random slice if it is behind its share; then the pairs that the learner ranks highest.
"""

import random
from collections import Counter
from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.domain.queue.eligibility import new_to, with_room
from annotation.domain.settling import live_leases
from annotation.models import Label, Lease, Member, Pair, Reveal, Visit
from annotation.models.prepared import Prepared, Slot

CHECK, RANDOM_SLICE = "check", "random slice"

# Shares and meetings are counted over this many of the member's latest pairs.
_SHARE_WINDOW, _MEETING_WINDOW = 2000, 300
# How many more pairs two people may share than they do with a third, before they are parted.
_MEETING_MARGIN = 30
# How many papers of one kind to try, while others who ask at the same moment take their pairs.
_TRIES = 5


def proposals(member: Member) -> Iterator[Visit]:
    """Yield unsaved visits, best first. A later one is needed only after a lost race."""
    served = Counter(strategy for (strategy,) in _latest_strategies(member))
    study = member.study

    # The coin keeps annotators from learning to expect a check at a fixed interval.
    check_due = 100 * served[CHECK] < study.check_percent * served.total()
    if check_due and random.random() < 0.5:
        for (paper,) in _paper_with_checks(study, member):
            yield Visit(member=member, paper_id=paper, kind=Visit.Kind.CHECK, whole=True)

    slice_due = study.random_percent == 100 or (
        100 * served[RANDOM_SLICE] < study.random_percent * served.total()
    )
    if familiar := _met_too_often(member):
        yield from _best_of(member, familiar, slice_first=slice_due)
    yield from _best_of(member, [], slice_first=slice_due)


def _best_of(member: Member, avoided: list[int], *, slice_first: bool) -> Iterator[Visit]:
    for held_out in (None, slice_first, not slice_first):
        lost: list[int] = []
        while len(lost) < _TRIES and (
            found := _best_pair.first(
                member.study, member, timezone.now(), avoided, lost, held_out=held_out
            )
        ):
            paper, in_slice, useful, votes = found
            lost.append(paper)
            yield Visit(
                member=member,
                paper_id=paper,
                kind=Visit.Kind.RANDOM if in_slice else Visit.Kind.RANKED,
                whole=in_slice or not (useful or votes),
            )


@Prepared
def _best_pair(
    study: Slot, member: Slot, now: Slot, avoided: Slot, lost: Slot, *, held_out: bool | None
) -> QuerySet[Pair, tuple[int, bool, bool, int]]:
    """The first new pair on one side of the random slice, or with None, the first begun one.

    It is in no paper that an `avoided` colleague has visited, nor in the `lost` papers.
    """
    theirs = Exists(Visit.objects.filter(member__in=avoided, paper=OuterRef("paper")))
    pairs = Pair.objects.filter(with_room(now), new_to(member), ~theirs, ~Q(paper__in=lost))
    pairs = pairs.filter(study=study)
    if held_out is None:
        pairs = pairs.filter(votes__gt=0).order_by("needed", "id")
    else:
        # A bare `held_out=True` compiles to a form that SQLite cannot look up in an index.
        pairs = pairs.filter(held_out__in=[held_out], votes=0).order_by("-priority")
    return pairs.values_list("paper", "held_out", "useful", "votes")[:1]


@Prepared
def _latest_strategies(member: Slot) -> QuerySet[Lease, tuple[str]]:
    latest = Lease.objects.filter(member=member).order_by("-served_at")
    return latest.values_list("strategy")[:_SHARE_WINDOW]


@Prepared
def _paper_with_checks(study: Slot, member: Slot) -> QuerySet[Pair, tuple[int]]:
    """A paper with gold that the member has not visited, nor met in training if that can be had."""
    visited = Visit.objects.filter(member=member, paper=OuterRef("paper"))
    trained = Reveal.objects.filter(member=member, pair__paper=OuterRef("paper"))
    gold = Pair.objects.filter(new_to(member), ~Exists(visited), study=study, gold=True)
    return gold.order_by(Exists(trained), "?").values_list("paper")[:1]


def _met_too_often(member: Member) -> list[int]:
    """Colleagues whose papers are better left to someone else who is at work now."""
    working = [colleague for (colleague,) in _at_work(member.study, member, timezone.now())]
    if len(working) < 2:
        return []
    met = Counter(colleague for (colleague,) in _fellow_voters(member))
    fewest = min(met[colleague] for colleague in working)
    return [colleague for colleague in working if met[colleague] > fewest + _MEETING_MARGIN]


@Prepared
def _at_work(study: Slot, member: Slot, now: Slot) -> QuerySet[Lease, tuple[int]]:
    colleagues = live_leases(now).filter(member__study=study).exclude(member=member)
    return colleagues.values_list("member")


@Prepared
def _fellow_voters(member: Slot) -> QuerySet[Label, tuple[int]]:
    latest = Label.objects.filter(member=member).order_by("-created_at").values("pair")
    return Label.objects.votes().filter(pair__in=latest[:_MEETING_WINDOW]).values_list("member")
