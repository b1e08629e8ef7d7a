"""What an admin may ask the worker to train or measure. No model is imported here."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from annotation.domain import access, audit, jobs
from annotation.domain.answers import checked_text
from annotation.domain.errors import NotAllowedError, RuleError
from annotation.domain.learning import examples
from annotation.models import Job, Member, Role
from modeling.settings import CLASSIFIER_PRESETS, TAGGER_PRESETS, Settings

# By the kind of job.
PRESETS: dict[str, Mapping[str, Settings]] = {
    "classifier": CLASSIFIER_PRESETS,
    "tagger": TAGGER_PRESETS,
}
MOST_EPOCHS = 100

MEASURABLE = {
    "classifier": "The full classifier in use",
    "starter-classifier": "The starter classifier",
    "nli": "Zero-shot NLI",
    "tagger": "The tagger in use",
    "starter-tagger": "The starter tagger",
    "language-model": "A language model, on pairs of comments",
    "language-model-reviews": "A language model, on whole reviews",
}
LANGUAGE_MODELS = ("language-model", "language-model-reviews")
DEFAULT_NLI = "cross-encoder/nli-deberta-v3-xsmall"


def may_name_models(member: Member) -> bool:
    """A name makes the server download a model, or read any folder, so it is not for everyone."""
    return bool(member.user and member.user.is_superuser)


@transaction.atomic
def train(
    member: Member, kind: str, *, preset: str = "study", epochs: int | None = None, base: str = ""
) -> Job:
    """Queue the training of a `classifier` or a `tagger`."""
    access.require(member, Role.ADMIN)
    if kind not in PRESETS:
        raise RuleError(f"The model to train must be one of: {', '.join(PRESETS)}.")
    if preset not in PRESETS[kind]:
        raise RuleError(f"A {kind}'s preset must be one of: {', '.join(PRESETS[kind])}.")
    if epochs is not None and not 1 <= epochs <= MOST_EPOCHS:
        raise RuleError(f"Training takes from 1 to {MOST_EPOCHS} epochs.")
    base = _checked_name(member, base)
    labels = examples.classifier_labels(member.study)
    arguments = {"preset": preset, "epochs": epochs, "base": base, "labels": labels}
    job = _request(member, kind, "", arguments)
    detail = f"{kind}, preset {preset}" + (f", from {base}" if base else "")
    audit.record(member, "asked for training", detail)
    return job


@transaction.atomic
def measure(member: Member, what: str, *, name: str = "") -> Job:
    """Queue the measuring of one of `MEASURABLE` on the random slice."""
    access.require(member, Role.ADMIN)
    if what not in MEASURABLE:
        raise RuleError(f"The model to measure must be one of: {', '.join(MEASURABLE)}.")
    name = _checked_name(member, name)
    if what in LANGUAGE_MODELS and not name:
        raise RuleError("A site administrator must name the language model.")
    if name and what not in ("nli", *LANGUAGE_MODELS):
        raise RuleError("Only an NLI model or a language model takes a name.")
    job = _request(member, "measure", what, {"name": name})
    audit.record(member, "asked for a measurement", f"{what} {name}".strip())
    return job


def _checked_name(member: Member, name: str) -> str:
    name = checked_text(name)
    if name and not may_name_models(member):
        raise NotAllowedError("Only a site administrator may name another model or folder.")
    return name


def _request(member: Member, kind: str, subject: str, arguments: dict[str, Any]) -> Job:
    if member.study.jobs.filter(kind=kind, subject=subject, state=Job.State.QUEUED).exists():
        raise RuleError("A run of this kind is already waiting. Cancel it to ask for another.")
    return jobs.request(member.study, kind, subject=subject, arguments=arguments, by=member)
