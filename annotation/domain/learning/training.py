"""What training the classifier and the tagger share: resuming, judging and keeping the result."""

import json
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from django.conf import settings

from annotation.domain.learning import choosing, storage
from annotation.domain.learning.examples import Rows
from annotation.domain.working import Run, may_pass
from annotation.models import Job, TrainedModel
from corpus.splits import SPLITS
from modeling.cards import Card
from modeling.errors import ModelError, ModelUnavailableError
from modeling.progress import Step
from modeling.settings import Settings

S = TypeVar("S", bound=Settings)

_UNFINISHED = (Job.State.QUEUED, Job.State.RUNNING)


@dataclass(frozen=True)
class Verdict:
    promote: bool
    reason: str


@dataclass(frozen=True)
class Workspace:
    """A job's own folder, which outlives a killed worker."""

    run: Run
    folder: Path

    @property
    def output(self) -> Path:
        return self.folder / "model"

    def rows(self, read: Callable[[str], Rows]) -> dict[str, Rows]:
        """Each split's rows as the first attempt read them: a checkpoint fits no others."""
        path = self.folder / "examples.json"
        try:
            return dict(json.loads(path.read_bytes()))
        except (OSError, ValueError):
            rows = {split: read(split) for split in SPLITS}
            path.write_text(json.dumps(rows))
            return rows

    def arguments(self) -> dict[str, Any]:
        """What both of modeling's training functions take."""
        return {
            "output": self.output,
            "resume": self.run.is_repeat,
            "progress": self._report,
            "about": f"Trained on the study {self.run.study.name}.",
        }

    def _report(self, step: Step) -> None:
        # Without the loss, which would make a new stage, and so a write, of every batch.
        self.run.report(step.message.partition(":")[0], step.done, step.total)


@contextmanager
def workspace(run: Run) -> Iterator[Workspace]:
    """The folder goes when the job ends. It stays if the job is to have another try."""
    root = Path(settings.DATA_FOLDER) / "training"
    folder = root / str(run.job.pk)
    _sweep(root)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield Workspace(run, folder)
    except Exception as error:
        going_on = Job.objects.filter(pk=run.job.pk, state__in=_UNFINISHED)
        if not may_pass(error) and (run.row().exists() or not going_on.exists()):
            shutil.rmtree(folder, ignore_errors=True)
        raise
    shutil.rmtree(folder, ignore_errors=True)


def settings_for(job: Job, presets: Mapping[str, S]) -> S:
    name = job.arguments.get("preset", "study")
    if name not in presets:
        raise ModelError(f"There is no preset {name!r}.")
    changes = {key: value for key in ("base", "epochs") if (value := job.arguments.get(key))}
    return replace(presets[name], **changes)


def judge(run: Run, kind: TrainedModel.Kind, against: Callable[[Path | None], Verdict]) -> Verdict:
    """Compare the new model with the one in use, by `against` and that one's folder."""
    incumbent = choosing.in_use(run.study, kind)
    name = str(incumbent or "The starter")
    try:
        verdict = against(storage.folder_of(incumbent))
    except ModelUnavailableError as error:
        if may_pass(error):
            raise
        return Verdict(True, f"{name} could not be loaded to compare. {error}")
    return replace(verdict, reason=f"Compared with {name.lower()}. {verdict.reason}")


def keep(space: Workspace, card: Card, model: TrainedModel, verdict: Verdict) -> str:
    """Store an unsaved model, put it to use if it has earned that, and say what happened."""
    run = space.run
    run.report("Storing the model")
    model.study, model.job, model.verdict = run.study, run.job, verdict.reason
    model.base, model.device = card.training["started_from"], card.training["device"]
    with storage.stored(space.output) as weights, run.write():
        # An attempt that was killed at the very end has left its model, which stays.
        TrainedModel.objects.filter(job=run.job).update(job=None)
        model.save()
        weights.model = model
        weights.save()
        if not verdict.promote:
            outcome = "Not promoted."
        elif choosing.promote(model):
            outcome = "Promoted."
        else:
            outcome = "Not promoted, since the model in use is pinned."
    storage.prune(run.study, TrainedModel.Kind(model.kind))
    step = card.training["resumed_at_step"]
    return f"{outcome} {verdict.reason}" + (f" Resumed at step {step:,}." if step else "")


def _sweep(root: Path) -> None:
    """Clear away what jobs left that ended while no worker had them."""
    folders = list(root.glob("*"))
    unfinished = Job.objects.filter(state__in=_UNFINISHED).values_list("pk", flat=True)
    names = {str(pk) for pk in unfinished}
    for folder in folders:
        if folder.name not in names:
            shutil.rmtree(folder, ignore_errors=True)
