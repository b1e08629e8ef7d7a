"""The rows of the paper's Tables 2 and 3: train, then score on the test part."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from corpus.records import Pair, Paper
from corpus.splits import TEST, TRAIN, VALIDATION
from modeling.cards import CARD_FILE
from modeling.contradiction.classifier import load_classifier
from modeling.contradiction.nli import ZeroShotNli
from modeling.contradiction.scores import contradiction_scores
from modeling.contradiction.training import train_classifier
from modeling.progress import TrainingProgress
from modeling.settings import ClassifierSettings, Settings, TaggerSettings
from modeling.tagging.scores import tag_scores
from modeling.tagging.tagger import load_tagger
from modeling.tagging.training import train_tagger


def zero_shot_row(
    name: str, parts: Mapping[str, Sequence[Pair]], *, device: str | None
) -> dict[str, Any]:
    """A row of Table 2's upper half."""
    model = ZeroShotNli(name, device=device)
    probabilities = model.probabilities(parts[TEST])
    return contradiction_scores(parts[TEST], probabilities, threshold=model.threshold)


def classifier_row(
    settings: ClassifierSettings,
    parts: Mapping[str, Sequence[Pair]],
    *,
    work: Path,
    device: str | None,
    progress: TrainingProgress,
) -> dict[str, Any]:
    """A row of Table 2's lower half."""
    texts = [[(p.hypothesis, p.premise, p.aspect, p.label) for p in own] for own in parts.values()]
    folder = _folder(work, settings, texts)
    if not (folder / CARD_FILE).is_file():
        train_classifier(
            parts[TRAIN],
            parts[VALIDATION],
            settings=settings,
            output=folder,
            device=device,
            resume=True,
            progress=progress,
        )
    model = load_classifier(folder, device=device, exact=True)
    probabilities = model.probabilities(parts[TEST])
    return contradiction_scores(parts[TEST], probabilities, threshold=model.threshold)


def tagger_row(
    settings: TaggerSettings,
    parts: Mapping[str, Sequence[Paper]],
    *,
    work: Path,
    device: str | None,
    progress: TrainingProgress,
) -> dict[str, Any]:
    """Two rows of Table 3."""
    folder = _folder(work, settings, [[repr(p.reviews) for p in own] for own in parts.values()])
    if not (folder / CARD_FILE).is_file():
        train_tagger(
            parts[TRAIN],
            parts[VALIDATION],
            settings=settings,
            output=folder,
            device=device,
            resume=True,
            progress=progress,
        )
    return tag_scores(parts[TEST], load_tagger(folder, device=device, exact=True).tag(parts[TEST]))


def _folder(work: Path, settings: Settings, data: object) -> Path:
    """Named for its settings and data, so that a second run reuses only what is the same."""
    digest = hashlib.sha256(json.dumps([repr(settings), data]).encode()).hexdigest()[:12]
    return work / f"{Path(settings.base).name}-{digest}"
