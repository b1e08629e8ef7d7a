"""The full classifier: a cross-encoder, trained on the study's final labels.

The models are imported late, so that asking for `folder_in_use` never loads torch.
"""

import functools
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from annotation.domain import jobs
from annotation.domain.learning import choosing, examples, storage, training
from annotation.domain.working import Run
from annotation.models import Study, TrainedModel
from corpus import records
from corpus.splits import TEST, TRAIN, VALIDATION
from modeling.settings import CLASSIFIER_PRESETS

_KIND = TrainedModel.Kind.FULL


def folder_in_use(study: Study) -> Path | None:
    """What to give `load_classifier`. None stands for the starter."""
    return storage.folder_of(choosing.in_use(study, _KIND))


def train(run: Run) -> str:
    run.report("Loading the model")
    from modeling.contradiction.training import train_classifier

    with training.workspace(run) as space:
        rows = space.rows(functools.partial(examples.classifier_rows, run.study))
        pairs = {split: examples.pairs_from(own) for split, own in rows.items()}
        settings = training.settings_for(run.job, CLASSIFIER_PRESETS)
        card = train_classifier(
            pairs[TRAIN], pairs[VALIDATION], settings=settings, **space.arguments()
        )
        against = functools.partial(_compare, run, pairs[VALIDATION], space.output)
        verdict = training.judge(run, _KIND, against)
        model = TrainedModel(
            kind=_KIND,
            trained_on=len(pairs[TRAIN]),
            scores=card.scores["all"],
            test_scores=scores_of(run, space.output, pairs[TEST]) if pairs[TEST] else {},
        )
        outcome = training.keep(space, card, model, verdict)
    if model.in_use:
        jobs.request(run.study, "shortlist")
    return outcome


def scores_of(run: Run, folder: Path | None, pairs: Sequence[records.Pair]) -> dict[str, Any]:
    """A saved classifier's scores on labelled pairs, at its own threshold."""
    from modeling.contradiction.classifier import load_classifier
    from modeling.metrics import pair_scores

    classifier = load_classifier(folder)
    found = classifier.probabilities(pairs, progress=functools.partial(run.report, "Measuring"))
    truth, papers = [pair.label == "c" for pair in pairs], [pair.paper_id for pair in pairs]
    return asdict(pair_scores(truth, found, papers, threshold=classifier.threshold))


def _compare(
    run: Run, pairs: Sequence[records.Pair], challenger: Path, incumbent: Path | None
) -> training.Verdict:
    from modeling.active import judge_promotion
    from modeling.contradiction.classifier import load_classifier

    progress = functools.partial(run.report, "Comparing it with the model in use")
    old, new = (
        load_classifier(folder).probabilities(pairs, progress=progress)
        for folder in (incumbent, challenger)
    )
    judged = judge_promotion([pair.label == "c" for pair in pairs], challenger=new, incumbent=old)
    return training.Verdict(judged.promote, judged.reason)
