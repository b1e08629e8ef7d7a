"""Replay the queue on labelled pairs, and print them as CSV in the order served."""

import argparse
import itertools
import math
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from corpus.arguments import add_read_arguments, read_options
from corpus.pairing import content_key
from corpus.reading import read_pairs
from corpus.records import Pair
from corpus.writing import PAIR_COLUMNS, write_pairs
from modeling.commands._console import Meter, positive, say, write_lines

if TYPE_CHECKING:
    from modeling.active import Learner, Pool

# Repeated here so that `--help` need not import scikit-learn. A test keeps the two the same.
STRATEGIES = ("random", "uncertainty", "diverse", "committee", "harvest")
_SHORTLIST = "pairs that the classifier scores, for harvest and committee (default: 1000)"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PAIRS", help="pairs with final labels or votes")
    add("--strategy", choices=STRATEGIES, default="uncertainty", help="default: uncertainty")
    add("--budget", type=_count, metavar="N", help="stop after N pairs (default: serve all)")
    add("--seed", type=_count, default=0, metavar="S", help="default: 0")
    add("--refit-every", type=positive, default=10, metavar="N", help="labels (default: 10)")
    add("--warm-up", type=_count, default=0, metavar="N", help="draw the first N pairs at random")
    add("--exploration", type=_share, default=0, metavar="SHARE", help="for rare aspects, as 0.1")
    add("--random-slice", type=_share, default=0, metavar="SHARE", help="for held-out papers")
    add("--keep-to-paper", action="store_true", help="count the time spent reading a paper")
    add("--reading-cost", type=_cost, metavar="PAIRS", help="of a paper; implies --keep-to-paper")
    add("--encoder", metavar="NAME", help="a Hugging Face name or folder, for the features")
    add("--shortlist", type=_count, default=1000, metavar="N", help=_SHORTLIST)
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--cold", action="store_true", help="start without the starter models")
    start.add_argument("--model", metavar="DIR", help="a saved classifier (default: the starter)")
    add_read_arguments(parser)


def run(namespace: argparse.Namespace) -> None:
    rows = list(read_pairs(namespace.paths, options=read_options(namespace)))
    pairs = _gather_votes(rows)
    if rows and not any(row.label for row in rows):
        say("No pair has a label, so nothing is learnt along the way.")
    served = [pairs[index] for index in _serve(pairs, namespace)] if pairs else []

    annotator = ["annotator"] if any(row.annotator for row in rows) else []
    own = dict.fromkeys(name for row in rows for name in row.extra)
    columns = [*PAIR_COLUMNS, *annotator, *own]
    write_lines(write_pairs(itertools.chain(*served), format="csv", columns=columns, echo=True))
    found = sum((_target(votes) or 0) > 0.5 for votes in served)
    papers = len({votes[0].paper_id for votes in served})
    say(f"Pairs served: {len(served):,}. Contradictions: {found:,}. Papers opened: {papers:,}.")


def _gather_votes(rows: Sequence[Pair]) -> list[list[Pair]]:
    """The rows of each pair: several people's votes, or else one row."""
    pairs: dict[Hashable, list[Pair]] = {}
    for number, row in enumerate(rows):
        identity = (row.paper_id, row.pair_id, row.line_pair, content_key(row))
        pairs.setdefault(identity if row.annotator else number, []).append(row)
    return list(pairs.values())


def _target(votes: Sequence[Pair]) -> float | None:
    labels = [vote.label for vote in votes if vote.label in ("c", "n")]
    return labels.count("c") / len(labels) if labels else None


def _serve(pairs: Sequence[Sequence[Pair]], namespace: argparse.Namespace) -> list[int]:
    from modeling.active import READING_COST, Replay, replay

    cost = namespace.reading_cost
    settings = Replay(
        strategy=namespace.strategy,
        seed=namespace.seed,
        refit_every=namespace.refit_every,
        warm_up=namespace.warm_up,
        exploration=namespace.exploration,
        random_share=namespace.random_slice,
        reading_cost=READING_COST * namespace.keep_to_paper if cost is None else cost,
    )
    pool, start = _prepare([votes[0] for votes in pairs], namespace)
    order = replay(pool, lambda index: _target(pairs[index]), settings, start=start)
    budget = len(pairs) if namespace.budget is None else min(namespace.budget, len(pairs))
    served, meter = [], Meter("Serving")
    for index in itertools.islice(order, budget):
        served.append(index)
        meter.count(len(served), budget)
    return served


def _prepare(
    pairs: Sequence[Pair], namespace: argparse.Namespace
) -> tuple["Pool", "Learner | None"]:
    import numpy as np

    from modeling.active import CONSULTING, Pool, fit, load_features, shortlist

    if namespace.strategy == "random":
        return Pool.of_pairs(pairs, lambda texts: np.zeros((len(texts), 0), np.float32)), None

    features = load_features(namespace.encoder)
    meter = Meter(f"Encoding on {features.device_name}")
    pool = Pool.of_pairs(pairs, lambda texts: features.encode(texts, progress=meter.count))
    if namespace.cold:
        return pool, None
    if namespace.shortlist and (namespace.model or namespace.strategy in CONSULTING):
        from modeling.contradiction.classifier import load_classifier

        likely = fit(pool, [], [], start=features.starter).probabilities(pool)
        chosen = shortlist(likely, among=range(len(pool)), size=namespace.shortlist)
        classifier = load_classifier(namespace.model)
        meter = Meter(f"Scoring on {classifier.device_name}")
        listed = [pairs[index] for index in chosen]
        pool.prior[chosen] = classifier.probabilities(listed, progress=meter.count)
    return pool, features.starter


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, zero or more")
    return int(text)


def _share(text: str) -> float:
    return _number(text, 1, "a share from 0 to 1")


def _cost(text: str) -> float:
    return _number(text, 1e6, "a number of pairs, zero or more")


def _number(text: str, most: float, wanted: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number <= most:
        raise argparse.ArgumentTypeError(f"{text!r} is not {wanted}")
    return number
