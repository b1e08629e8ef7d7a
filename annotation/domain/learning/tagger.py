"""The study's own tagger, trained on the tags that were imported or that experts corrected.

The models are imported late, so that asking for `folder_in_use` never loads torch.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from annotation.domain.batches import in_batches
from annotation.domain.learning import choosing, examples, storage, training
from annotation.domain.working import Run
from annotation.models import Study, TrainedModel
from corpus import records
from corpus.splits import TEST, TRAIN, VALIDATION
from modeling.settings import TAGGER_PRESETS

_KIND = TrainedModel.Kind.TAGGER


def folder_in_use(study: Study) -> Path | None:
    """What to give `load_tagger`. None stands for the starter."""
    return storage.folder_of(choosing.in_use(study, _KIND))


def train(run: Run) -> str:
    run.report("Loading the model")
    from modeling.tagging.training import train_tagger

    with training.workspace(run) as space:
        rows = space.rows(lambda split: examples.review_rows(examples.tagged(run.study, split)))
        papers = {split: examples.papers_from(own) for split, own in rows.items()}
        settings = training.settings_for(run.job, TAGGER_PRESETS)
        card = train_tagger(
            papers[TRAIN], papers[VALIDATION], settings=settings, **space.arguments()
        )
        scores = scores_of(run, space.output, papers[VALIDATION])
        verdict = training.judge(
            run, _KIND, lambda folder: _compare(scores, scores_of(run, folder, papers[VALIDATION]))
        )
        model = TrainedModel(
            kind=_KIND,
            trained_on=len(rows[TRAIN]),
            scores=scores,
            test_scores=scores_of(run, space.output, papers[TEST]) if papers[TEST] else {},
        )
        return training.keep(space, card, model, verdict)


def scores_of(run: Run, folder: Path | None, papers: Sequence[records.Paper]) -> dict[str, Any]:
    """A saved tagger's scores on tagged papers, as means over the aspects."""
    from modeling.tagging.scores import tag_scores
    from modeling.tagging.tagger import load_tagger

    tagger = load_tagger(folder)
    found: list[records.Paper] = []
    for batch in in_batches(papers, 8):
        run.report("Measuring", len(found), len(papers))
        found += tagger.tag(batch)
    reviews = sum(len(paper.reviews) for paper in papers)
    return {"reviews": reviews, **tag_scores(papers, found)["mean"]}


def _compare(new: dict[str, Any], old: dict[str, Any]) -> training.Verdict:
    """Joint F1 decides, since a candidate pair needs both the aspect and the sentiment right."""
    after, before = (scores["joint_f1"]["value"] or 0.0 for scores in (new, old))
    reason = (
        f"It is {'no worse' if after >= before else 'worse'} on {new['reviews']:,} validation "
        f"reviews: joint F1 {100 * after:.1f} against {100 * before:.1f}."
    )
    return training.Verdict(after >= before, reason)
