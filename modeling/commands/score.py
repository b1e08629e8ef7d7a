"""Print a pairs file as CSV, with each pair's probability of contradiction and predicted label."""

import argparse
from dataclasses import replace

from corpus.arguments import add_read_arguments, read_options
from corpus.reading import read_pairs
from corpus.writing import PAIR_COLUMNS, write_pairs
from modeling.commands._console import Meter, add_model_arguments, write_lines

_ADDED = ("probability", "predicted", "predicted_severity")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PAIRS", help="pairs, labelled or not")
    add_model_arguments(parser)
    add_read_arguments(parser)


def run(namespace: argparse.Namespace) -> None:
    pairs = list(read_pairs(namespace.paths, options=read_options(namespace)))

    from modeling.contradiction.classifier import load_classifier

    model = load_classifier(namespace.model, device=namespace.device, exact=namespace.exact)
    verdicts = model.predict(pairs, progress=Meter(f"Scoring on {model.device_name}").count)
    scored = []
    for pair, verdict in zip(pairs, verdicts, strict=True):
        severity = verdict.severity if verdict.label == "c" else ""
        cells = (f"{verdict.probability:.6f}", verdict.label, severity)
        scored.append(replace(pair, extra=pair.extra | dict(zip(_ADDED, cells, strict=True))))

    annotator = ["annotator"] if any(pair.annotator for pair in pairs) else []
    own = dict.fromkeys(name for pair in pairs for name in pair.extra if name not in _ADDED)
    columns = [*PAIR_COLUMNS, *annotator, *own, *_ADDED]
    write_lines(write_pairs(scored, format="csv", columns=columns, echo=True))
