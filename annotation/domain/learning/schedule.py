"""When to retrain. This side runs in the web process, so it imports no model."""

import math
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from annotation.domain import access, jobs
from annotation.domain.learning import choosing, examples
from annotation.models import Decision, Job, Label, Member, Pair, Role, Study, TrainedModel
from annotation.models.prepared import Prepared, Slot
from corpus.splits import TRAIN, VALIDATION

# Counts of final labels on the train papers: at which a job first runs by itself, and by what
# factor they must grow before it runs again.
FIRST_TRAINING, TRAINING_GROWTH = 300, 1.5
FIRST_ASSESSMENT, ASSESSMENT_GROWTH = 50, 1.1
# As `modeling.active.judge_promotion` needs, which the web process cannot import.
VALIDATION_LABELS = 5


def after_label(study: Study) -> None:
    """Ask for a refit once a few labels or decisions have come since the last one was asked for."""
    state, since = _latest_refit.first(study) or (None, study.created_at)
    if state != Job.State.QUEUED and _enough_news(study, since, wanted=study.refit_every):
        jobs.request(study, "refit")


@Prepared
def _latest_refit(study: Slot) -> QuerySet[Job, tuple[str, datetime]]:
    refits = Job.objects.filter(study=study, kind="refit").order_by("-id")
    return refits.values_list("state", "created_at")[:1]


@Prepared
def _enough_news(study: Slot, since: Slot, *, wanted: int) -> QuerySet[Label, tuple[int]]:
    """A row if there are as many as `wanted`, without counting on beyond them."""
    labels = Label.objects.filter(study=study, created_at__gt=since).values_list("pair")
    # Given a join, SQLite would begin with every pair of the study.
    ours = Exists(Pair.objects.filter(pk=OuterRef("pair"), study=study))
    decisions = Decision.objects.filter(ours, created_at__gt=since)
    return labels.union(decisions.values_list("pair"), all=True)[wanted - 1 : wanted]


def after_refit(study: Study) -> None:
    """Ask for the slow jobs that the labels have outgrown."""
    labels = examples.settled(study, TRAIN).count()
    if labels >= _due_at(study, "assess", FIRST_ASSESSMENT, ASSESSMENT_GROWTH):
        jobs.request(study, "assess", arguments={"labels": labels})
    train_if_due(study)


def train_if_due(study: Study) -> None:
    labels = examples.classifier_labels(study)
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
