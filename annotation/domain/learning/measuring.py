"""Measure a model on the random slice, for comparison. Nothing in the study changes."""

import functools
import os
import random
from dataclasses import asdict, replace

from annotation.domain.learning import choosing, examples, full, recipes, storage, tagger
from annotation.domain.working import Run
from annotation.models import TrainedModel
from annotation.models.learning import Measurement
from corpus import records
from corpus.pairing import review_pairs
from corpus.splits import TEST, VALIDATION
from modeling.contradiction import chat, language_model
from modeling.contradiction.nli import ZeroShotNli
from modeling.errors import OneClassError, TooFewLabelsError
from modeling.metrics import pair_scores

# A language model is slow, or paid for by the word.
MOST_QUESTIONS = 500

_SLICE = (VALIDATION, TEST)
_TUNED = "The validation papers among these also chose its threshold."


def measure(run: Run) -> str:
    run.report("Loading the model")
    measurement = _MEASURES[run.job.subject.removeprefix("starter-")](run)
    measurement.study = run.study
    with run.write():
        measurement.save()
    return f"Measured: {measurement.name}."


def _classifier(run: Run) -> Measurement:
    model = _model(run, TrainedModel.Kind.FULL)
    scores = full.scores_of(run, storage.folder_of(model), _labelled_pairs(run))
    name = str(model or "Starter classifier")
    return Measurement(name=name, scores=scores, note=_TUNED if model else "")


def _tagger(run: Run) -> Measurement:
    papers = examples.papers_from(examples.review_rows(examples.tagged(run.study, *_SLICE)))
    if not any(review.tags for paper in papers for review in paper.reviews):
        raise TooFewLabelsError(
            "The validation and test papers have no imported or corrected tags to measure against."
        )
    model = _model(run, TrainedModel.Kind.TAGGER)
    scores = tagger.scores_of(run, storage.folder_of(model), papers)
    name = str(model or "Starter tagger")
    return Measurement(name=name, scores=scores, note=_TUNED if model else "")


def _nli(run: Run) -> Measurement:
    pairs = _labelled_pairs(run)
    name = run.job.arguments.get("name") or recipes.DEFAULT_NLI
    model = ZeroShotNli(name)
    found = model.probabilities(pairs, progress=functools.partial(run.report, "Measuring"))
    truth, papers = [pair.label == "c" for pair in pairs], [pair.paper_id for pair in pairs]
    scores = pair_scores(truth, found, papers, threshold=model.threshold)
    return Measurement(name=f"Zero-shot NLI ({name})", scores=asdict(scores))


def _on_comments(run: Run) -> Measurement:
    return _ask(run, language_model.comment_questions(_labelled_pairs(run)), "comments")


def _on_reviews(run: Run) -> Measurement:
    """Only papers whose reviews are all tagged, since their pairs are then all known."""
    reviews = examples.reviews_in(run.study, *_SLICE)
    untagged = reviews.filter(tag_source="").values("paper")
    papers = examples.papers_from(examples.review_rows(reviews.exclude(paper__in=untagged)))
    candidates = run.study.pairs.filter(withdrawn=False, paper__split__in=_SLICE)
    pairs = examples.pairs_from(examples.pair_rows(candidates))
    places = candidates.order_by("id").values_list("review_pair__first", "review_pair__second")
    # A study keeps its review pairs' numbers when a review is added, and the questions do not.
    numbers = {
        paper.id: {both: number for number, both in review_pairs(len(paper.reviews)).items()}
        for paper in papers
    }
    pairs = [
        replace(pair, pair_id=numbers.get(pair.paper_id, {}).get(place))
        for pair, place in zip(pairs, places, strict=True)
    ]
    questions = language_model.review_questions(papers, pairs)
    if not questions:
        raise TooFewLabelsError("No two whole reviews of the random slice are fully labelled yet.")
    return _ask(run, questions, "whole reviews")


def _ask(run: Run, questions: list[language_model.Question], shown: str) -> Measurement:
    """Reviews go to an endpoint only if the server's own environment names one."""
    name, url = run.job.arguments["name"], os.environ.get("LOCKHORN_LLM_ENDPOINT")
    key = os.environ.get("LOCKHORN_LLM_KEY", "")
    model = chat.Endpoint(url, name, key=key) if url else chat.LocalChat(name)
    chosen = random.Random(0).sample(questions, min(len(questions), MOST_QUESTIONS))
    result = language_model.compare(model, chosen, progress=functools.partial(run.report, "Asking"))
    return Measurement(
        name=f"Language model on {shown} ({name})",
        scores=result["scores"],
        note=f"{result['unreadable']} of {result['asked']} replies were unreadable, and left out.",
    )


def _model(run: Run, kind: TrainedModel.Kind) -> TrainedModel | None:
    return None if run.job.subject.startswith("starter-") else choosing.in_use(run.study, kind)


def _labelled_pairs(run: Run) -> list[records.Pair]:
    settled = examples.at_random(examples.settled(run.study, *_SLICE))
    pairs = examples.pairs_from(examples.pair_rows(settled))
    if not pairs:
        raise TooFewLabelsError("The validation and test papers have no final labels yet.")
    if len({pair.label for pair in pairs}) == 1:
        raise OneClassError(
            f"Every final label on the validation and test papers is {pairs[0].label.upper()}. "
            "Measuring takes both C and N."
        )
    return pairs


_MEASURES = {
    "classifier": _classifier,
    "tagger": _tagger,
    "nli": _nli,
    "language-model": _on_comments,
    "language-model-reviews": _on_reviews,
}
