"""Which paper an annotator opens next.

In order: a hidden check if one is due; pairs that others have begun, those that lack one label
first; the random slice if it is behind its share; then the pairs that the learner ranks highest.
"""

import random
from collections import Counter
from collections.abc import Iterator

from django.db.models import Exists, OuterRef, QuerySet

from annotation.domain.queue.eligibility import new_to, with_room
from annotation.domain.settling import live_leases
from annotation.models import Label, Member, Pair, Reveal, Visit

CHECK, RANDOM_SLICE = "check", "random slice"

# Shares and meetings are counted over this many of the member's latest pairs.
_SHARE_WINDOW, _MEETING_WINDOW = 2000, 300
# How many more pairs two people may share than they do with a third, before they are parted.
_MEETING_MARGIN = 30


def proposals(member: Member) -> Iterator[Visit]:
    """Yield unsaved visits, best first. A later one is needed only after a lost race."""
    latest = member.leases.order_by("-served_at")[:_SHARE_WINDOW]
    served = Counter(latest.values_list("strategy", flat=True))
    study = member.study

    # The coin keeps annotators from learning to expect a check at a fixed interval.
    check_due = 100 * served[CHECK] < study.check_percent * served.total()
    if check_due and random.random() < 0.5 and (paper := _paper_with_checks(member)):
        yield Visit(member=member, paper_id=paper, kind=Visit.Kind.CHECK, whole=True)

    slice_due = study.random_percent == 100 or (
        100 * served[RANDOM_SLICE] < study.random_percent * served.total()
    )
    pairs = Pair.objects.filter(with_room(), new_to(member), study=study)
    if familiar := _met_too_often(member):
        theirs = Visit.objects.filter(paper=OuterRef("paper"), member__in=familiar)
        yield from _best_of(member, pairs.filter(~Exists(theirs)), slice_first=slice_due)
    yield from _best_of(member, pairs, slice_first=slice_due)


def _best_of(member: Member, pairs: QuerySet[Pair], *, slice_first: bool) -> Iterator[Visit]:
    for choice in (
        pairs.filter(votes__gt=0).order_by("needed", "id"),
        # A bare `held_out=True` compiles to a form that SQLite cannot look up in an index.
        pairs.filter(held_out__in=[slice_first]).order_by("-priority"),
        pairs.filter(held_out__in=[not slice_first]).order_by("-priority"),
    ):
        for paper, held_out, useful, votes in choice.values_list(
            "paper", "held_out", "useful", "votes"
        )[:1]:
            yield Visit(
                member=member,
                paper_id=paper,
                kind=Visit.Kind.RANDOM if held_out else Visit.Kind.RANKED,
                whole=held_out or not (useful or votes),
            )


def _paper_with_checks(member: Member) -> int | None:
    """A paper with gold that the member has not visited, nor met in training if that can be had."""
    visited = Visit.objects.filter(member=member, paper=OuterRef("paper"))
    trained = Reveal.objects.filter(member=member, pair__paper=OuterRef("paper"))
    gold = Pair.objects.filter(new_to(member), ~Exists(visited), study=member.study, gold=True)
    ordered = gold.annotate(trained=Exists(trained)).order_by("trained", "?")
    return ordered.values_list("paper", flat=True).first()


def _met_too_often(member: Member) -> list[int]:
    """Colleagues whose papers are better left to someone else who is at work now."""
    colleagues = live_leases().filter(member__study=member.study).exclude(member=member)
    working = set(colleagues.values_list("member", flat=True))
    if len(working) < 2:
        return []
    latest = member.labels.order_by("-created_at").values("pair")[:_MEETING_WINDOW]
    met = Counter(Label.objects.votes().filter(pair__in=latest).values_list("member", flat=True))
    fewest = min(met[colleague] for colleague in working)
    return [colleague for colleague in working if met[colleague] > fewest + _MEETING_MARGIN]
