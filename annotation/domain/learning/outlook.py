"""What the random slice says of the fast learner, and of the contradictions still unlabelled."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from annotation.domain.learning.snapshot import Row
from annotation.models import Pair, Provenance, Study
from annotation.models.learning import Outlook
from corpus.splits import VALIDATION
from modeling import active, metrics

_RESAMPLES = 200


def validation_scores(
    study: Study, pairs: Sequence[Row], probabilities: np.ndarray
) -> dict[str, Any]:
    """A point of the learning curve. It is small, since every refit leaves one."""
    papers = set(study.papers.filter(split=VALIDATION).values_list("pk", flat=True))
    places = [place for place in _random_slice(pairs) if pairs[place].paper in papers]
    truth, scores = np.array([pairs[i].label == "c" for i in places]), probabilities[places]
    if len(set(truth)) < 2:
        return {}
    estimates = metrics.bootstrap(
        lambda rows: {"average_precision": metrics.average_precision(truth[rows], scores[rows])},
        [pairs[place].paper for place in places],
        resamples=_RESAMPLES,
    )
    return {"pairs": len(places), **{name: asdict(value) for name, value in estimates.items()}}


def work_out(study: Study, pairs: Sequence[Row], probabilities: np.ndarray) -> Outlook:
    """An unsaved outlook, from the probabilities of all of the study's pairs."""
    places = _random_slice(pairs)
    truth = [pairs[place].label == "c" for place in places]
    papers = [pairs[place].paper for place in places]
    scores = probabilities[places]
    unlabelled = probabilities[[place for place, pair in enumerate(pairs) if pair.untouched]]
    remaining = active.estimate_remaining(
        unlabelled, truth=truth, probabilities=scores, papers=papers
    )
    unsettled = {Pair.State.OPEN, Pair.State.CONFLICT}
    outlook = Outlook(
        study=study,
        scores={},
        calibration=[],
        remaining=asdict(remaining),
        found=sum(pair.label == "c" for pair in pairs),
        begun=sum(pair.state in unsettled and not pair.untouched for pair in pairs),
    )
    if len(set(truth)) == 2:
        measured = metrics.pair_scores(truth, scores, papers, resamples=_RESAMPLES)
        outlook.scores = {"papers": len(set(papers)), **asdict(measured)}
        outlook.calibration = [asdict(one) for one in active.calibration_bins(truth, scores)]
    return outlook


def _random_slice(pairs: Sequence[Row]) -> list[int]:
    """An editor labels only the pairs that a model flagged, which are no random sample."""
    return [
        place
        for place, pair in enumerate(pairs)
        if pair.held_out and pair.label and pair.provenance != Provenance.EDITOR
    ]
