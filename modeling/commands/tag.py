"""Print papers JSONL with each sentence's predicted aspects and sentiments."""

import argparse
from dataclasses import replace

from corpus.arguments import add_read_arguments, read_options
from corpus.reading import read_papers
from corpus.writing import write_papers
from modeling.commands._console import Meter, add_model_arguments, write_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="reviews in any known format")
    parser.add_argument("--explain", action="store_true", help="add the key words behind each tag")
    add_model_arguments(parser)
    add_read_arguments(parser)


def run(namespace: argparse.Namespace) -> None:
    # Read everything first: bad input should neither wait for a model nor leave half an output.
    papers = list(read_papers(namespace.paths, options=read_options(namespace)))

    from modeling.tagging.tagger import load_tagger

    tagger = load_tagger(namespace.model, device=namespace.device, exact=namespace.exact)
    meter = Meter(f"Tagging on {tagger.device_name}")
    for done, paper in enumerate(tagger.tag(papers, explain=namespace.explain), 1):
        # Unmarked, a study would take these for people's tags, and train and measure on them.
        reviews = (replace(r, extra=r.extra | {"tag_source": "model"}) for r in paper.reviews)
        write_lines(write_papers([replace(paper, reviews=tuple(reviews))]))
        meter.count(done, len(papers))
