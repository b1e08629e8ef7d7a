"""Refit the fast learner, and put the most useful pairs first."""

from collections.abc import Sequence

import numpy as np

from annotation.domain import jobs
from annotation.domain.learning import (
    choosing,
    ordering,
    outlook,
    schedule,
    shortlist,
    snapshot,
    storage,
    vectors,
)
from annotation.domain.working import Run
from annotation.models import Job, Study, TrainedModel
from annotation.models.learning import Weights
from modeling import active
from modeling.errors import ModelError

# A big study is encoded over several refits, each of which reorders what it can. The first takes
# this many comments, and each later one as many as there are already, up to the most.
FIRST_ROUND, LARGEST_ROUND = 1000, 10_000
KEPT_RUNS = 20

_KIND = TrainedModel.Kind.FAST


def refit(run: Run) -> str:
    study = run.study
    _forget_old_runs(study)
    rows = snapshot.rows_of(study)
    if not rows:
        return "The study has no pairs yet."
    run.report("Reading the comments' features")
    taken = snapshot.take(rows, _encode_some(run, rows))
    pairs, features = taken.pairs, vectors.features()

    run.report("Fitting")
    if study.strategy in active.CONSULTING:
        taken.pool.prior[:] = shortlist.opinions(study, pairs)
    lessons = snapshot.lessons(study, pairs)
    learner = active.fit(
        taken.pool, lessons.places, lessons.targets, lessons.weights, start=features.starter
    )
    pinned = _pinned_learner(study)
    probabilities = (pinned or learner).probabilities(taken.pool)
    count = ordering.reorder(run, taken, probabilities)
    model = _keep(run, learner, trained_on=len(lessons.places))

    run.report("Measuring")
    complete = len(pairs) == len(rows)
    # The classifier has not scored the random slice, which can vouch only for scores like its own.
    taken.pool.prior[:] = np.nan
    fitted = learner.probabilities(taken.pool)
    in_use = pinned.probabilities(taken.pool) if pinned else fitted
    _measure(run, model, taken, fitted=fitted, in_use=in_use if complete else None)
    storage.prune(study, _KIND)
    message = f"Reordered {count:,} pairs" + (" with the pinned learner." if pinned else ".")
    if not complete:
        jobs.request(study, "refit")
        return f"{message} The next run encodes more of the other {len(rows) - len(pairs):,}."
    shortlist.top_up(study, pairs, probabilities)
    schedule.after_refit(study)
    return message


def _encode_some(run: Run, rows: Sequence[snapshot.Row]) -> vectors.Vectors:
    """The study's vectors after one round of encoding: paper by paper, labelled ones first."""
    known = vectors.cached(run.study)
    lacking = [row for row in rows if row.first not in known or row.second not in known]
    if lacking:
        begun = {row.paper for row in rows if not row.untouched}
        lacking.sort(key=lambda row: (row.paper not in begun, row.paper))
        comments = dict.fromkeys(c for row in lacking for c in (row.first, row.second))
        size = min(max(len(known), FIRST_ROUND), LARGEST_ROUND)
        known |= vectors.encode(run, [c for c in comments if c not in known][:size])
    return known


def _pinned_learner(study: Study) -> active.Learner | None:
    model = choosing.in_use(study, _KIND) if choosing.is_pinned(study, _KIND) else None
    if model and model.base != vectors.features().key:
        raise ModelError("The pinned fast learner was fitted with another encoder. Unpin it.")
    return active.Learner.from_bytes(bytes(model.weights.data)) if model else None


def _keep(run: Run, learner: active.Learner, *, trained_on: int) -> TrainedModel:
    study, features = run.study, vectors.features()
    with run.write():
        # Labels may already name the model of an attempt that was killed at the very end.
        TrainedModel.objects.filter(job=run.job).update(job=None)
        model = study.trained_models.create(
            job=run.job,
            kind=_KIND,
            base=features.key,
            device=features.device_name,
            strategy=study.strategy,
            trained_on=trained_on,
        )
        Weights.objects.create(model=model, data=learner.to_bytes())
        if not choosing.promote(model):
            # Labels take their strategy from the learner in use.
            study.trained_models.filter(kind=_KIND, in_use=True).update(strategy=study.strategy)
    return model


def _measure(
    run: Run,
    model: TrainedModel,
    taken: snapshot.Snapshot,
    *,
    fitted: np.ndarray,
    in_use: np.ndarray | None,
) -> None:
    """`in_use` is None while some pairs have no probability, which an outlook needs."""
    model.scores = outlook.validation_scores(run.study, taken.pairs, fitted)
    latest = None if in_use is None else outlook.work_out(run.study, taken.pairs, in_use)
    with run.write():
        model.save(update_fields=["scores"])
        if latest:
            latest.save()


def _forget_old_runs(study: Study) -> None:
    ended = study.jobs.filter(kind="refit").exclude(state__in=[Job.State.QUEUED, Job.State.RUNNING])
    old = list(ended.order_by("-id").values_list("pk", flat=True)[KEPT_RUNS - 1 :][:500])
    Job.objects.filter(pk__in=old).delete()
