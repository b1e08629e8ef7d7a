"""When to retrain. This side runs in the web process, so it imports no model."""

import math
from typing import Any

from annotation.domain import access, jobs
from annotation.domain.learning import choosing, examples
from annotation.models import Decision, Job, Member, Role, Study, TrainedModel
from corpus.splits import TRAIN, VALIDATION

# Counts of final labels on the train papers: at which a job first runs by itself, and by what
# factor they must grow before it runs again.
FIRST_TRAINING, TRAINING_GROWTH = 300, 1.5
FIRST_ASSESSMENT, ASSESSMENT_GROWTH = 50, 1.1
# As `modeling.active.judge_promotion` needs, which the web process cannot import.
VALIDATION_LABELS = 5


def after_label(study: Study) -> None:
    """Ask for a refit once a few labels or decisions have come since the last one was asked for."""
    latest = study.jobs.filter(kind="refit").order_by("-id").first()
    if latest and latest.state == Job.State.QUEUED:
        return
    since = latest.created_at if latest else study.created_at
    wanted = study.refit_every
    news = study.labels.filter(created_at__gt=since)[:wanted].count()
    if news < wanted:
        decisions = Decision.objects.filter(created_at__gt=since, pair__study=study)
        news += decisions[:wanted].count()
    if news >= wanted:
        jobs.request(study, "refit")


def after_refit(study: Study) -> None:
    """Ask for the slow jobs that the labels have outgrown."""
    labels = examples.settled(study, TRAIN).count()
    if labels >= _due_at(study, "assess", FIRST_ASSESSMENT, ASSESSMENT_GROWTH):
        jobs.request(study, "assess", arguments={"labels": labels})
    if (
        labels >= next_training(study)
        and not choosing.is_pinned(study, TrainedModel.Kind.FULL)
        and not study.jobs.filter(kind="classifier", state=Job.State.RUNNING).exists()
        and can_compare_classifiers(study)
    ):
        jobs.request(study, "classifier", arguments={**_recipe_in_use(study), "labels": labels})


def next_training(study: Study) -> int:
    """The number of final labels on the train papers at which the classifier retrains itself."""
    return _due_at(study, "classifier", FIRST_TRAINING, TRAINING_GROWTH)


def can_compare_classifiers(study: Study) -> bool:
    pairs = examples.settled(study, VALIDATION)
    return all(pairs.filter(label=label).count() >= VALIDATION_LABELS for label in "cn")


def refit_now(member: Member) -> Job:
    access.require(member, Role.ADMIN)
    return jobs.request(member.study, "refit", by=member)


def _due_at(study: Study, kind: str, first: int, growth: float) -> int:
    """A run that failed or was cancelled counts too, or the next refit would only repeat it."""
    latest = study.jobs.filter(kind=kind).order_by("-id").first()
    return max(first, math.ceil(growth * latest.arguments.get("labels", 0))) if latest else first


def _recipe_in_use(study: Study) -> dict[str, Any]:
    """Retraining repeats what gave the classifier in use, which another preset may never beat."""
    model = choosing.in_use(study, TrainedModel.Kind.FULL)
    return dict(model.job.arguments) if model and model.job else {"preset": "study"}
