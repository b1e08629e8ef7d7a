"""Train and test the models of the paper's Tables 2 and 3, split by row and by paper.

Run it again with the same --output to go on where it stopped. A model that cannot be had is
reported, and the others still run.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from corpus.arguments import add_read_arguments, read_options
from corpus.reading import read_pairs, read_papers
from corpus.records import Pair, Paper
from modeling.commands._console import Meter, add_device_argument, positive, say, write_lines
from modeling.errors import ModelError, ModelUnavailableError
from modeling.settings import CLASSIFIER_PRESETS, TAGGER_PRESETS
from modeling.splitting import split_by_paper, split_by_row, tagged_reviews
from modeling.tables import pair_table, taggers_table

_NLI = (
    "ynie/xlnet-large-cased-snli_mnli_fever_anli_R1_R2_R3-nli",
    "ynie/roberta-large-snli_mnli_fever_anli_R1_R2_R3-nli",
)
_CLASSIFIERS = (
    "distilbert/distilbert-base-uncased",
    "xlnet/xlnet-base-cased",
    "FacebookAI/roberta-base",
    "xlnet/xlnet-large-cased",
    "FacebookAI/roberta-large",
)
_ENCODERS = (
    "google-bert/bert-base-uncased",
    "FacebookAI/roberta-base",
    "allenai/scibert_scivocab_uncased",
    "allenai/specter",
)

# A table's name, a row's name, and the work that gives the row's scores.
_Row = tuple[str, str, Callable[[], dict[str, Any]]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pairs", nargs="+", metavar="PATH", help="for Table 2: ContraSciView")
    parser.add_argument("--tags", nargs="+", metavar="PATH", help="for Table 3: ASAP-Review")
    parser.add_argument("--output", required=True, type=Path, metavar="DIR", help="for all results")
    for name, default, about in (
        ("nli", _NLI, "zero-shot models for Table 2"),
        ("classifiers", _CLASSIFIERS, "encoders to fine-tune for Table 2"),
        ("encoders", _ENCODERS, "encoders for MIMLLN; the first also serves the baseline"),
    ):
        parser.add_argument(f"--{name}", nargs="*", default=default, metavar="MODEL", help=about)
    parser.add_argument("--splits", nargs="+", choices=("row", "paper"), default=("row", "paper"))
    parser.add_argument("--epochs", type=positive, help="in place of the presets'")
    parser.add_argument("--seed", type=int, default=0)
    add_device_argument(parser)
    add_read_arguments(parser)


def run(namespace: argparse.Namespace) -> None:
    if not (namespace.pairs or namespace.tags):
        raise ModelError("Give --pairs for Table 2, --tags for Table 3, or both.")
    options = read_options(namespace)
    rows = read_pairs(namespace.pairs, options=options) if namespace.pairs else ()
    pairs = [pair for pair in rows if pair.label in ("c", "n")]
    reviews = tagged_reviews(read_papers(namespace.tags, options=options) if namespace.tags else ())
    tables: dict[str, dict[str, Any]] = {}
    missing = {}
    for split in namespace.splits:
        for table, name, work in _rows(namespace, split, pairs, reviews):
            say(f"{table}: {name}")
            try:
                scores = work()
            except ModelUnavailableError as error:
                missing[name] = str(error)
                say(str(error))
            else:
                tables.setdefault(table, {})[name] = scores
    if not tables:
        raise ModelError("No model could be run, so there are no tables.")

    text = "".join(_section(title, rows) for title, rows in sorted(tables.items()))
    text += "".join(f"Not run: {name}. {cause}\n" for name, cause in missing.items())
    write_lines([text])
    try:
        namespace.output.mkdir(parents=True, exist_ok=True)
        (namespace.output / "tables.md").write_text(text, encoding="utf-8")
        (namespace.output / "tables.json").write_text(json.dumps(tables), encoding="utf-8")
    except OSError as error:
        raise ModelError(f"{error.filename} cannot be written: {error.strerror}.") from error


def _rows(
    namespace: argparse.Namespace, split: str, pairs: list[Pair], reviews: list[Paper]
) -> Iterator[_Row]:
    from modeling.reproduction import classifier_row, tagger_row, zero_shot_row

    changes = {"seed": namespace.seed} | ({"epochs": namespace.epochs} if namespace.epochs else {})
    where = {"work": namespace.output, "device": namespace.device, "progress": Meter().step}
    divide: Any = split_by_paper if split == "paper" else partial(split_by_row, seed=namespace.seed)
    if namespace.pairs:
        table, parts = f"Table 2, split by {split}", divide(pairs)
        for name in namespace.nli:
            work = partial(zero_shot_row, name, parts, device=namespace.device)
            yield table, f"{name}, zero-shot", work
        for name in namespace.classifiers:
            classifier = replace(CLASSIFIER_PRESETS["paper"], base=name, **changes)
            yield table, name, partial(classifier_row, classifier, parts, **where)
    if namespace.tags:
        table, parts = f"Table 3, split by {split}", divide(reviews)
        taggers = [("Multi-task", "multitask", name) for name in namespace.encoders[:1]]
        taggers += [("MIMLLN", "paper", name) for name in namespace.encoders]
        for title, preset, name in taggers:
            tagger = replace(TAGGER_PRESETS[preset], base=name, **changes)
            yield table, f"{title} ({name})", partial(tagger_row, tagger, parts, **where)


def _section(title: str, rows: dict[str, Any]) -> str:
    if title.startswith("Table 3"):
        return f"## {title}\n\n{taggers_table(rows)}\n"
    overall = {name: scores["all"] for name, scores in rows.items()}
    return f"## {title}\n\n{pair_table(overall, heading='Model')}\n"
