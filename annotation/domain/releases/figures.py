"""The counts and statistics that a release's manifest records and its card shows."""

import dataclasses
from typing import Any

from django.db.models import Count, Max, Q, QuerySet

from annotation.domain.contents import Contents
from annotation.domain.queue.visits import RANDOM_SLICE
from annotation.models import Guidelines, Label, Pair, ReviewPair, Value
from modeling.agreement import Votes

_CLASSES = {"c": Count("pk", filter=Q(label=Value.C)), "n": Count("pk", filter=Q(label=Value.N))}
# How a vote with no strategy came about.
_SOURCES = {Label.Source.IMPORTED.value: "imported", Label.Source.GOLD.value: "gold draw"}


def measure(held: Contents) -> dict[str, Any]:
    settled = held.settled()
    review_pairs = ReviewPair.objects.using(held.using).filter(paper__study=held.study)
    guidelines = Guidelines.objects.using(held.using).filter(study=held.study)
    votes = held.labels().votes()
    return {
        "labels": settled.aggregate(**_CLASSES),
        "by_split": _classes(settled, "paper__split"),
        "by_aspect": _classes(settled, "aspect"),
        "by_provenance": _classes(settled, "provenance"),
        "pairs_left_out": _tally(held.pairs().exclude(state=Pair.State.SETTLED), "state"),
        "automatic_review_pairs": review_pairs.filter(automatic=True).count(),
        "reviews_by_tag_source": _tally(held.reviews(), "tag_source", blank="untagged"),
        "annotators": votes.order_by().values("member").distinct().count(),
        "guidelines_version": guidelines.aggregate(latest=Max("version"))["latest"],
        "votes_by_guidelines": _tally(votes.exclude(guidelines=None), "guidelines__version"),
        "sampling": _sampling(held),
        "agreement": _agreement(held),
    }


def _classes(pairs: QuerySet[Pair], lookup: str) -> dict[str, dict[str, int]]:
    rows = pairs.order_by(lookup).values_list(lookup).annotate(**_CLASSES)
    return {name: {"c": c, "n": n} for name, c, n in rows}


def _tally(rows: QuerySet[Any], lookup: str, *, blank: str = "") -> dict[str, int]:
    counts = rows.order_by(lookup).values_list(lookup).annotate(count=Count("pk"))
    return {str(name or blank): count for name, count in counts}


def _sampling(held: Contents) -> dict[str, dict[str, int]]:
    """The final labels by what brought each pair its first vote."""
    votes = held.labels().votes().filter(pair__state=Pair.State.SETTLED)
    found: dict[str, dict[str, int]] = {}
    last = None
    rows = votes.values_list("pair", "strategy", "source", "pair__label").iterator()
    for pair, strategy, source, label in rows:
        if pair != last:
            name = strategy or _SOURCES.get(source, source)
            found.setdefault(name, {"c": 0, "n": 0})[label] += 1
        last = pair
    totals = held.settled().aggregate(**_CLASSES)
    rest = {label: n - sum(each[label] for each in found.values()) for label, n in totals.items()}
    return dict(sorted(found.items())) | ({"no votes": rest} if any(rest.values()) else {})


def _agreement(held: Contents) -> dict[str, dict[str, Any]]:
    labels = held.labels().for_agreement()
    votes = Votes(labels.values_list("pair", "member", "value", "pair__paper").iterator())
    at_random = [
        name == RANDOM_SLICE for name in labels.values_list("strategy", flat=True).iterator()
    ]
    estimates = {
        "mean_kappa": votes.mean_kappa(),
        "mean_kappa_on_random_slice": votes.where(at_random).mean_kappa(),
        "krippendorff_alpha": votes.krippendorff_alpha(),
        "raw_agreement": votes.raw_agreement(),
    }
    return {name: dataclasses.asdict(estimate) for name, estimate in estimates.items()}
