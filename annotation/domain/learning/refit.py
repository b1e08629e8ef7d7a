"""Refit the fast learner, and put the most useful pairs first."""

import dataclasses
from collections import defaultdict
from typing import Any

import numpy as np
from django.db.models import Sum
from django.db.models.functions import Length

from annotation.domain.batches import in_batches, update_rows
from annotation.domain.learning import vectors
from annotation.domain.working import Run
from annotation.models import Label, Pair, Review, Study, TrainedModel, Value
from corpus.splits import TRAIN, VALIDATION
from modeling import active, metrics

_CHARACTERS_PER_WORD = 6


def refit(run: Run) -> str:
    study = run.study
    pairs = list(
        study.pairs.filter(withdrawn=False)
        .order_by("id")
        .values_list(
            *("id", "first", "second", "aspect", "first_sentiment"),
            *("paper", "paper__split", "state", "label", "needed"),
            named=True,
        )
    )
    if not pairs:
        return "The study has no pairs yet."
    run.report("Loading the encoder")
    features = vectors.features()
    pool = _pool(run, pairs)

    run.report("Fitting")
    targets = _targets(study, pairs)
    labelled = list(targets)
    learner = active.fit(pool, labelled, list(targets.values()), start=features.starter)
    probabilities = learner.probabilities(pool)
    waiting = [i for i, pair in enumerate(pairs) if pair.needed and pair.paper__split == TRAIN]
    scores = active.priorities(
        study.strategy, pool, probabilities, labelled=labelled, exploration=0.1, seed=run.job.pk
    )
    visits = active.plan_visits(pool, scores, waiting=waiting, words=_words(study))

    # One number orders the queue: worthwhile pairs first, by paper, then by their own score.
    # It starts above the random order, below 1, that pairs have until they are first ranked.
    waiting.sort(
        key=lambda i: (visits.worthwhile[i], visits.paper_priorities[pairs[i].paper], scores[i])
    )
    rows = [
        (1 + rank, bool(visits.worthwhile[i]), float(probabilities[i]), pairs[i].id)
        for rank, i in enumerate(waiting)
    ]
    _store_order(run, rows)
    with run.write():
        study.trained_models.filter(kind=TrainedModel.Kind.FAST, in_use=True).update(in_use=False)
        TrainedModel.objects.update_or_create(
            job=run.job,
            defaults={
                "study": study,
                "kind": TrainedModel.Kind.FAST,
                "base": features.key,
                "device": features.device_name,
                "strategy": study.strategy,
                "trained_on": len(labelled),
                "scores": _validation_scores(pairs, probabilities),
                "in_use": True,
            },
        )
    return f"Reordered {len(waiting):,} pairs."


def _pool(run: Run, pairs: list[Any]) -> active.Pool:
    comments = sorted({comment for pair in pairs for comment in (pair.first, pair.second)})
    row = {comment: number for number, comment in enumerate(comments)}
    return active.Pool(
        vectors=vectors.vectors_of(run, comments),
        first=[row[pair.first] for pair in pairs],
        second=[row[pair.second] for pair in pairs],
        aspects=[pair.aspect for pair in pairs],
        sentiments=[pair.first_sentiment for pair in pairs],
        papers=[pair.paper for pair in pairs],
    )


def _targets(study: Study, pairs: list[Any]) -> dict[int, float]:
    """By place in the pool: a train pair's final label, or else its share of C votes so far."""
    unsettled = Label.objects.votes().filter(
        pair__study=study,
        pair__state__in=[Pair.State.OPEN, Pair.State.CONFLICT],
        value__in=[Value.C, Value.N],
    )
    votes = defaultdict(list)
    for pair_id, value in unsettled.values_list("pair", "value"):
        votes[pair_id].append(value)
    return {
        place: values.count(Value.C) / len(values)
        for place, pair in enumerate(pairs)
        if pair.paper__split == TRAIN
        and (values := [pair.label] if pair.label else votes.get(pair.id))
    }


def _words(study: Study) -> dict[Any, int]:
    reviews = Review.objects.filter(paper__study=study, current=True)
    lengths = reviews.values_list("paper").annotate(length=Sum(Length("text")))
    return {paper: length // _CHARACTERS_PER_WORD for paper, length in lengths}


def _store_order(run: Run, rows: list[tuple[int, bool, float, int]]) -> None:
    rows.sort(key=lambda row: row[-1])
    for number, batch in enumerate(in_batches(rows, 2000)):
        run.report("Reordering the queue", number * 2000, len(rows))
        with run.write():
            update_rows(Pair, ["priority", "useful", "probability"], batch)


def _validation_scores(pairs: list[Any], probabilities: np.ndarray) -> dict[str, Any]:
    places = [i for i, pair in enumerate(pairs) if pair.label and pair.paper__split == VALIDATION]
    truth = [pairs[i].label == Value.C for i in places]
    if len(set(truth)) < 2:
        return {}
    papers = [pairs[i].paper for i in places]
    scores = metrics.pair_scores(truth, probabilities[places], papers, resamples=200)
    return dataclasses.asdict(scores)
