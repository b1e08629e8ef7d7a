"""Measure a tagger, a classifier, a zero-shot NLI model or a language model against labels."""

import argparse
import json
import os
import random
from collections.abc import Iterable
from typing import Any

from corpus.arguments import add_read_arguments, read_options
from corpus.reading import read_pairs, read_papers
from corpus.records import Pair
from corpus.splits import TEST
from modeling.commands._console import Meter, add_device_argument, positive, say, write_lines
from modeling.errors import ModelError, TooFewLabelsError
from modeling.splitting import Record, split_by_paper, tagged_reviews
from modeling.tables import pair_table, tag_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=_KINDS)
    parser.add_argument("paths", nargs="+", metavar="PATH", help="tagged papers, or pairs")
    parser.add_argument(
        "--model",
        help="a saved model (default: the starter); for nli and language-model, a name or folder",
    )
    parser.add_argument("--test", action="store_true", help="use only the test tenth of the papers")
    parser.add_argument("--json", action="store_true", help="print fractions as JSON")
    parser.add_argument("--exact", action="store_true", help="compute in float32, which is slower")
    add_device_argument(parser)
    group = parser.add_argument_group("language-model")
    group.add_argument(
        "--endpoint",
        metavar="URL",
        help="send the reviews' text to this OpenAI-compatible API, with LOCKHORN_LLM_KEY if set",
    )
    group.add_argument("--reviews", nargs="+", metavar="PATH", help="ask about these whole reviews")
    group.add_argument("--limit", type=positive, metavar="N", help="ask N questions, at random")
    add_read_arguments(parser)


def run(namespace: argparse.Namespace) -> None:
    if namespace.kind != "language-model":
        for name in ("endpoint", "reviews", "limit"):
            if getattr(namespace, name):
                raise ModelError(f"--{name} is only for `evaluate language-model`.")
    if namespace.kind in ("nli", "language-model") and not namespace.model:
        raise ModelError(f"`evaluate {namespace.kind}` has no default model. Give --model.")
    scores, table = _KINDS[namespace.kind](namespace)
    write_lines([json.dumps(scores) + "\n" if namespace.json else table])


def _tagger(namespace: argparse.Namespace) -> tuple[dict[str, Any], str]:
    papers = tagged_reviews(
        _chosen(namespace, read_papers(namespace.paths, options=read_options(namespace)))
    )
    if not any(paper.reviews[0].tags for paper in papers):
        raise TooFewLabelsError("These papers have no tags to measure a tagger against.")

    from modeling.tagging.scores import tag_scores
    from modeling.tagging.tagger import load_tagger

    tagger = load_tagger(namespace.model, device=namespace.device, exact=namespace.exact)
    say(f"Tagging {len(papers)} reviews on {tagger.device_name}")
    scores = tag_scores(papers, tagger.tag(papers))
    return scores, tag_table(scores)


def _pair_model(namespace: argparse.Namespace) -> tuple[dict[str, Any], str]:
    pairs = [pair for pair in _pairs(namespace) if pair.label in ("c", "n")]

    from modeling.contradiction.classifier import load_classifier
    from modeling.contradiction.nli import ZeroShotNli
    from modeling.contradiction.scores import contradiction_scores

    model = (
        ZeroShotNli(namespace.model, device=namespace.device)
        if namespace.kind == "nli"
        else load_classifier(namespace.model, device=namespace.device, exact=namespace.exact)
    )
    say(f"Scoring {len(pairs)} pairs on {model.device_name}")
    probabilities = model.probabilities(pairs, progress=Meter("Scoring").count)
    scores = contradiction_scores(pairs, probabilities, threshold=model.threshold)
    return scores, pair_table(scores)


def _language_model(namespace: argparse.Namespace) -> tuple[dict[str, Any], str]:
    from modeling.contradiction.chat import Endpoint, LocalChat
    from modeling.contradiction.language_model import comment_questions, compare, review_questions

    pairs = _pairs(namespace)
    if namespace.reviews:
        papers = _chosen(namespace, read_papers(namespace.reviews, options=read_options(namespace)))
        if not {paper.id for paper in papers} & {pair.paper_id for pair in pairs}:
            raise TooFewLabelsError("None of the pairs is from the papers given with --reviews.")
        questions = review_questions(papers, pairs)
    else:
        questions = comment_questions(pairs)
    if namespace.limit and namespace.limit < len(questions):
        questions = random.Random(0).sample(questions, namespace.limit)
    chat = (
        Endpoint(namespace.endpoint, namespace.model, key=os.environ.get("LOCKHORN_LLM_KEY", ""))
        if namespace.endpoint
        else LocalChat(namespace.model, device=namespace.device)
    )
    result = compare(chat, questions, progress=Meter("Asking").count)
    note = f"\n{result['unreadable']} of {result['asked']} replies were unreadable, and left out.\n"
    return result, pair_table({namespace.model: result["scores"]}, heading="Model") + note


def _pairs(namespace: argparse.Namespace) -> list[Pair]:
    pairs = _chosen(namespace, read_pairs(namespace.paths, options=read_options(namespace)))
    if not any(pair.label in ("c", "n") for pair in pairs):
        raise TooFewLabelsError("No pair is labelled c or n, so nothing can be measured.")
    return pairs


def _chosen(namespace: argparse.Namespace, records: Iterable[Record]) -> list[Record]:
    return split_by_paper(records)[TEST] if namespace.test else list(records)


_KINDS = {
    "tagger": _tagger,
    "classifier": _pair_model,
    "nli": _pair_model,
    "language-model": _language_model,
}
