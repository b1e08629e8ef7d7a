"""Tagging and scoring speed, beside a plain `transformers` pipeline on the same encoder.

    python -m benchmarks.inference ../shared/data/iclr2018/{papers-dev.jsonl,pairs-dev.csv}

The pipeline gets the same texts and the base model with a plain classification head, which is
less work than Lockhorn's heads, context and fast learner. It is timed as it comes, and in batches
of 32. Being slow, it gets a sample of the texts, spread evenly over their lengths.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import transformers

from corpus.reading import read_pairs, read_papers
from modeling.contradiction.classifier import load_classifier
from modeling.device import choose_device, describe_device
from modeling.metrics import macro_f1
from modeling.neural.pretrained import load_pretrained
from modeling.tagging.scores import tag_scores
from modeling.tagging.tagger import load_tagger


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", help="tagged papers with their sentences")
    parser.add_argument("pairs", help="labelled pairs")
    parser.add_argument("--tagger", metavar="DIR", help="default: the starter")
    parser.add_argument("--classifier", metavar="DIR", help="default: the starter")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--sample", type=int, default=200, help="texts for the pipeline")
    arguments = parser.parse_args()
    print(f"On {describe_device(choose_device())}; the median of {arguments.rounds} rounds.")
    _tagging(arguments)
    _scoring(arguments)


def _tagging(arguments: argparse.Namespace) -> None:
    papers = list(read_papers([arguments.papers]))
    texts = [
        review.text[start:end]
        for paper in papers
        for review in paper.reviews
        for start, end in review.sentences or ()
    ]
    exact, quick = (load_tagger(arguments.tagger, exact=exact) for exact in (True, False))

    def f1(found: Any) -> float:
        return float(tag_scores(papers, found, resamples=0)["mean"]["aspect_f1"]["value"])

    ours = (lambda: list(exact.tag(papers)), lambda: list(quick.tag(papers)))
    _compare("Sentences", quick.card.settings["base"], texts, ours, f1, arguments)


def _scoring(arguments: argparse.Namespace) -> None:
    pairs = list(read_pairs([arguments.pairs]))
    texts = [{"text": pair.hypothesis, "text_pair": pair.premise} for pair in pairs]
    exact, quick = (load_classifier(arguments.classifier, exact=exact) for exact in (True, False))

    def f1(verdicts: Any) -> float:
        return macro_f1([p.label == "c" for p in pairs], [v.label == "c" for v in verdicts]) or 0

    ours = (partial(exact.predict, pairs), partial(quick.predict, pairs))
    _compare("Pairs", quick.card.settings["base"], texts, ours, f1, arguments)


def _compare(
    unit: str,
    base: str,
    texts: list[Any],
    ours: tuple[Callable[[], Any], Callable[[], Any]],
    f1: Callable[[Any], float],
    arguments: argparse.Namespace,
) -> None:
    tokenizer, model = load_pretrained(base, "AutoModelForSequenceClassification")
    pipeline = transformers.pipeline(
        "text-classification", model=model, tokenizer=tokenizer, device=choose_device()
    )
    sample = _spread(texts, arguments.sample)
    runs: dict[str, Callable[[], Any]] = {
        "Pipeline": partial(pipeline, sample, truncation=True),
        "Pipeline, batches of 32": partial(pipeline, sample, truncation=True, batch_size=32),
        "Lockhorn, --exact": ours[0],
        "Lockhorn": ours[1],
    }
    pipeline(sample[:8], truncation=True)
    seconds: dict[str, list[float]] = {name: [] for name in runs}
    results = {}
    # Rounds take turns, so that a busy spell slows every contender alike.
    for _ in range(arguments.rounds):
        for name, run in runs.items():
            started = time.perf_counter()
            results[name] = run()
            seconds[name].append(time.perf_counter() - started)

    print(
        f"\n| {len(texts)} {unit.lower()} | A second | Times the pipeline | F1 |\n|---|---|---|---|"
    )
    plain = len(sample) / statistics.median(seconds["Pipeline"])
    for name in runs:
        is_ours = name.startswith("Lockhorn")
        rate = len(texts if is_ours else sample) / statistics.median(seconds[name])
        score = f"{100 * f1(results[name]):.1f}" if is_ours else ""
        print(f"| {name} | {rate:.0f} | {rate / plain:.2f} | {score} |", flush=True)


def _spread(texts: list[Any], count: int) -> list[Any]:
    """The middle text of each of `count` bands of length, shuffled."""
    count = min(count, len(texts))
    by_length = sorted(texts, key=lambda text: len(str(text)))
    chosen = [by_length[(2 * band + 1) * len(texts) // (2 * count)] for band in range(count)]
    return random.Random(0).sample(chosen, count)


if __name__ == "__main__":
    main()
