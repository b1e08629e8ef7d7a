"""Report where each paper's reviewers contradict each other.

The report is advice for editors only. It misses things, and must be checked against the reviews.
"""

import argparse

from corpus.arguments import add_read_arguments, read_options
from corpus.reading import read_papers
from modeling.commands._console import Meter, add_device_argument, positive, write_lines
from modeling.report import FORMATS, detect, render


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="reviews in any known format")
    parser.add_argument("--format", choices=FORMATS, default="text", help="default: text")
    parser.add_argument(
        "--top",
        type=positive,
        metavar="K",
        help="give each paper's K likeliest pairs, whatever the threshold",
    )
    models = parser.add_argument_group("models")
    models.add_argument("--tagger", metavar="DIR", help="a saved tagger (default: the starter)")
    models.add_argument(
        "--classifier",
        "--model",
        metavar="DIR",
        help="a saved pair classifier (default: the starter)",
    )
    add_device_argument(parser)
    add_read_arguments(parser)


def run(namespace: argparse.Namespace) -> None:
    # Read everything first: bad input should neither wait for a model nor leave half an output.
    papers = list(read_papers(namespace.paths, options=read_options(namespace)))

    from modeling.contradiction.classifier import load_classifier
    from modeling.tagging.tagger import load_tagger

    tagger = load_tagger(namespace.tagger, device=namespace.device)
    classifier = load_classifier(namespace.classifier, device=namespace.device)
    many = "1 paper" if len(papers) == 1 else f"{len(papers):,} papers"
    meter = Meter(f"Comparing the reviews of {many} on {classifier.device_name}")
    reports = detect(
        papers, top=namespace.top, tagger=tagger, classifier=classifier, progress=meter.count
    )
    write_lines(render(reports, papers, format=namespace.format))
