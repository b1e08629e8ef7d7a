"""The full classifier's opinion of waiting pairs, which `committee` and `harvest` draw on."""

from collections.abc import Sequence
from datetime import timedelta

import numpy as np
from django.db.models import Q
from django.utils import timezone

from annotation.domain import jobs
from annotation.domain.batches import in_batches
from annotation.domain.learning import choosing, examples, snapshot, storage
from annotation.domain.working import Run
from annotation.models import Job, Pair, Study, TrainedModel
from annotation.models.learning import Opinion
from modeling import active
from modeling.device import choose_device

# How many of the fast learner's likeliest pairs a CPU scores.
SIZE = 500

_BATCH = 500
_PAUSE_AFTER_FAILURE = timedelta(hours=1)


def score(run: Run) -> str:
    run.report("Loading the model")
    from modeling.contradiction.classifier import load_classifier

    study = run.study
    model = choosing.in_use(study, TrainedModel.Kind.FULL)
    wanted = unscored(study, everything=choose_device() != "cpu")
    if not wanted:
        return "No waiting pair needed a score."
    classifier = load_classifier(storage.folder_of(model))
    for number, batch in enumerate(in_batches(wanted, _BATCH)):
        pairs = examples.pairs_from(examples.pair_rows(Pair.objects.filter(pk__in=batch)))

        def report(done: int, total: int, before: int = number * _BATCH) -> None:
            within = min(_BATCH, len(wanted) - before) * done // max(total, 1)
            run.report("Scoring", before + within, len(wanted))

        found = classifier.probabilities(pairs, progress=report).tolist()
        with run.write():
            Opinion.objects.bulk_create(
                [
                    Opinion(pair_id=pair_id, model=model, probability=probability)
                    for pair_id, probability in zip(batch, found, strict=True)
                ],
                update_conflicts=True,
                unique_fields=["pair"],
                update_fields=["model", "probability"],
            )
    if study.strategy in active.CONSULTING:
        jobs.request(study, "refit")
    name = str(model or "the starter").lower()
    return f"Scored {len(wanted):,} waiting pairs with {name}, on {classifier.device_name}."


def unscored(study: Study, *, everything: bool) -> list[int]:
    """The ids, in order, of the waiting or shortlisted pairs that the model in use has not seen."""
    pairs = snapshot.rows_of(study)
    probabilities = np.array([pair.probability or 0 for pair in pairs])
    places = _shortlist(pairs, probabilities, size=len(pairs) if everything else SIZE)
    missing = np.isnan(opinions(study, pairs))
    return sorted(pairs[place].id for place in places if missing[place])


def opinions(study: Study, pairs: Sequence[snapshot.Row]) -> np.ndarray:
    """Each pair's probability from the full classifier in use, or NaN."""
    known = dict(choosing.opinions(study).values_list("pair", "probability"))
    return np.array([known.get(pair.id, np.nan) for pair in pairs])


def top_up(study: Study, pairs: Sequence[snapshot.Row], probabilities: np.ndarray) -> None:
    """Ask for more scores once a quarter of the shortlist has none."""
    if study.strategy not in active.CONSULTING:
        return
    places = _shortlist(pairs, probabilities, size=SIZE)
    if 4 * np.isnan(opinions(study, pairs)[places]).sum() <= len(places):
        return
    latest = study.jobs.filter(kind="shortlist").order_by("-id").values("pk")[:1]
    stopped = Q(
        state__in=[Job.State.FAILED, Job.State.CANCELLED],
        finished_at__gt=timezone.now() - _PAUSE_AFTER_FAILURE,
    )
    if not Job.objects.filter(stopped | Q(state=Job.State.RUNNING), pk__in=latest).exists():
        jobs.request(study, "shortlist")


def _shortlist(pairs: Sequence[snapshot.Row], probabilities: np.ndarray, size: int) -> np.ndarray:
    waiting = [place for place, pair in enumerate(pairs) if pair.untouched and not pair.held_out]
    return active.shortlist(probabilities, among=waiting, size=size)
