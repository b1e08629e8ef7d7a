"""What active learning saves, beside random order in the same run.

    python -m benchmarks.active_learning ../shared/data [--only PART...] [--plots docs/images]

Cold runs use a frozen public encoder and nothing that was trained on any of these labels.
"""

import argparse
import dataclasses
import itertools
import resource
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.web.charts import Series, line_chart
from corpus.pairing import comment_key
from corpus.reading import read_pairs
from corpus.records import Pair
from modeling import active
from modeling.metrics import average_precision

Numbers = NDArray[np.float64]

TRAIN, DEV = "iclr2018/pairs-train.csv", "iclr2018/pairs-dev.csv"
DISAPERE = ("disapere/pairs-train.csv", "disapere/pairs-dev.csv")
COLD = active.Replay(warm_up=20, refit_every=40)
MARKS = (20, 100, 200, 300, 400, 500, 600, 700, 800, 1000, 1200)
# As many as a study scores on a CPU.
SHORTLIST = 500


class Bench:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.seeds = range(arguments.seeds)
        self.features = active.load_features()
        self._data, self._plots = arguments.data, arguments.plots
        self._cache = arguments.cache and arguments.cache / f"{self.features.key}.npz"
        self._vectors: dict[str, NDArray[np.float32]] = {}
        if self._cache and self._cache.exists():
            with np.load(self._cache) as saved:
                self._vectors = dict(zip(saved["keys"].tolist(), saved["vectors"], strict=True))

    def read(self, *names: str) -> list[Pair]:
        return list(read_pairs([self._data / name for name in names]))

    def pool(self, pairs: Sequence[Pair]) -> tuple[active.Pool, Numbers]:
        truth = np.array([pair.label == "c" for pair in pairs], np.float64)
        return active.Pool.of_pairs(pairs, self._encode), truth

    def _encode(self, texts: list[str]) -> NDArray[np.float32]:
        if new := [text for text in texts if comment_key(text) not in self._vectors]:
            self._vectors.update(zip(map(comment_key, new), self.features.encode(new), strict=True))
            if self._cache:
                self._cache.parent.mkdir(parents=True, exist_ok=True)
                np.savez(self._cache, keys=[*self._vectors], vectors=[*self._vectors.values()])
        return np.stack([self._vectors[comment_key(text)] for text in texts])

    def plot(self, name: str, title: str, series: Sequence[Series], **axes: Any) -> None:
        if self._plots:
            self._plots.mkdir(parents=True, exist_ok=True)
            chart = line_chart(title, series, **axes)
            (self._plots / f"active-{name}.svg").write_text(chart.svg, encoding="utf-8")


def _serve(
    pool: active.Pool,
    truth: Numbers,
    budget: int,
    start: active.Learner | None = None,
    **settings: Any,
) -> list[int]:
    order = active.replay(pool, truth.item, dataclasses.replace(COLD, **settings), start=start)
    return list(itertools.islice(order, budget))


def _precision(learner: active.Learner, pool: active.Pool, truth: Numbers) -> float:
    return 100 * (average_precision(truth, learner.probabilities(pool)) or 0)


def _series(name: str, x: Sequence[float], runs: Numbers) -> Series:
    """The mean of some runs, with one standard error either side."""
    mean, error = runs.mean(axis=0), runs.std(axis=0, ddof=1) / len(runs) ** 0.5
    return Series(name, x, mean.tolist(), (mean - error).tolist(), (mean + error).tolist())


def _row(name: str, values: Any) -> None:
    print(f"{name:28}" + "".join(f"{value:7.1f}" for value in values), flush=True)


def _curves(bench: Bench, name: str, splits: Sequence[tuple[list[Pair], list[Pair]]]) -> None:
    pools = [(*bench.pool(pairs), bench.pool(held_out)) for pairs, held_out in splits]
    runs: dict[str, Numbers] = {}
    _row("Labels", MARKS)
    for strategy in "random", "uncertainty", "diverse", "harvest":
        scores = []
        for seed, (pool, truth, held_out) in enumerate(pools):
            order = _serve(pool, truth, MARKS[-1], strategy=strategy, seed=seed)
            learners = (active.fit(pool, order[:n], truth[order[:n]]) for n in MARKS)
            scores.append([_precision(learner, *held_out) for learner in learners])
        runs[strategy] = np.array(scores)
        _row(strategy, runs[strategy].mean(axis=0))
        _row("  standard error", runs[strategy].std(axis=0, ddof=1) / len(pools) ** 0.5)

    goal = runs["random"].mean(axis=0)[-1]
    for strategy, curve in runs.items():
        reached = [n for n, score in zip(MARKS, curve.mean(axis=0), strict=True) if score >= goal]
        print(f"{strategy} reaches {goal:.1f} with {reached[0] if reached else 'over 1200'} labels")
    # Held-out sets differ in difficulty, so each run is shown beside its own random order's end.
    series = [_series(s, MARKS, r - runs["random"][:, -1:] + goal) for s, r in runs.items()]
    series.append(Series("random at 1,200", [0, MARKS[-1]], [goal, goal], reference=True))
    axes = {"x_label": "Labels", "y_label": "Average precision", "y_format": ".0f"}
    bench.plot(name, "Learning from a cold start", series, **axes)


def labels(bench: Bench) -> None:
    """Average precision on the dev split; cold, on the train pool."""
    _curves(bench, "labels", [(bench.read(TRAIN), bench.read(DEV))] * len(bench.seeds))


def folds(bench: Bench) -> None:
    """The same, but each seed holds out its own fifth of the train and dev papers."""
    pairs = bench.read(TRAIN, DEV)
    papers = sorted({pair.paper_id for pair in pairs})
    splits = []
    for seed in bench.seeds:
        held = set(np.random.default_rng(seed // 5).permutation(papers)[seed % 5 :: 5])
        kept = [pair for pair in pairs if pair.paper_id not in held]
        splits.append((kept, [pair for pair in pairs if pair.paper_id in held]))
    _curves(bench, "folds", splits)


def harvest(bench: Bench) -> None:
    """Contradictions found in the DISAPERE pairs, which the starters have not seen."""
    from modeling.contradiction.classifier import load_classifier

    pairs = bench.read(*DISAPERE)
    pool, truth = bench.pool(pairs)
    shares = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3]
    marks = [round(share * len(pool)) for share in shares]
    starter, prior = bench.features.starter, np.full(len(pool), np.nan)
    likely = active.fit(pool, [], [], start=starter).probabilities(pool)
    listed = active.shortlist(likely, among=range(len(pool)), size=SHORTLIST)
    prior[listed] = load_classifier().probabilities([pairs[index] for index in listed])
    _row(f"Labels ({truth.sum():.0f} C in {len(pool)})", marks)
    _row("random, expected", truth.mean() * np.array(marks))
    series = []
    for name, strategy, start, scored in [
        ("random", "random", None, False),
        ("harvest", "harvest", starter, True),
        ("harvest, no classifier", "harvest", starter, False),
        ("harvest, cold", "harvest", None, False),
        ("uncertainty", "uncertainty", starter, False),
        ("diverse", "diverse", starter, False),
        ("committee", "committee", starter, True),
    ]:
        pool.prior[:] = prior if scored else np.nan
        settings: dict[str, Any] = {"strategy": strategy, "warm_up": 0, "refit_every": 10}
        orders = [_serve(pool, truth, marks[-1], start, seed=s, **settings) for s in bench.seeds]
        found = np.array([[truth[order[:n]].sum() for n in marks] for order in orders])
        _row(name, found.mean(axis=0))
        series.append(_series(name, [0, *shares], np.pad(found, ((0, 0), (1, 0)))))
    axes = {"x_label": "Share of pairs labelled", "y_label": "Contradictions found"}
    bench.plot("harvest", "Harvesting", series[:4], x_format=".0%", y_format=".0f", **axes)


def reading(bench: Bench) -> None:
    """Papers opened per 100 labels, contradictions found and dev precision, at 300 labels; cold."""
    (pool, truth), dev = bench.pool(bench.read(TRAIN)), bench.pool(bench.read(DEV))

    def measure(strategy: str, cost: float) -> Numbers:
        runs = []
        for seed in bench.seeds:
            # Few random pairs, since each opens a paper.
            settings: dict[str, Any] = {"seed": seed, "reading_cost": cost, "warm_up": 3}
            rows = _serve(pool, truth, 300, strategy=strategy, refit_every=20, **settings)
            precision = _precision(active.fit(pool, rows, truth[rows]), *dev)
            runs.append([len(set(pool.papers[rows])) / 3, truth[rows].sum(), precision])
        means: Numbers = np.mean(runs, axis=0)
        _row(f"{strategy}, cost {cost}", means)
        return means

    points = {"random": np.array([measure("random", 0)])}
    for strategy in "uncertainty", "diverse", "harvest":
        points[strategy] = np.array([measure(strategy, cost) for cost in (30, 10, 3, 0)])
    for name, column, y_label in ("found", 1, "Contradictions"), ("score", 2, "Average precision"):
        series = [Series(s, p[:, 0].tolist(), p[:, column].tolist()) for s, p in points.items()]
        axes = {"x_label": "Papers opened per 100 labels", "y_label": y_label, "y_format": ".0f"}
        bench.plot(f"reading-{name}", "The first 300 labels", series, **axes)


def starter(bench: Bench) -> None:
    """Average precision on half of DISAPERE's papers, as the other half's labels come in."""
    pairs, marks = bench.read(*DISAPERE), (0, 10, 30, 100, 300)
    papers = sorted({pair.paper_id for pair in pairs})
    _row("Labels", marks)
    for name, start in ("starter", bench.features.starter), ("cold", None):
        scores = []
        for seed in bench.seeds:
            held = set(np.random.default_rng(seed // 2).permutation(papers)[seed % 2 :: 2])
            pool, truth = bench.pool([pair for pair in pairs if pair.paper_id not in held])
            held_out = bench.pool([pair for pair in pairs if pair.paper_id in held])
            order = _serve(pool, truth, marks[-1], start, seed=seed, warm_up=0)
            learners = (active.fit(pool, order[:n], truth[order[:n]], start=start) for n in marks)
            scores.append([_precision(learner, *held_out) for learner in learners])
        _row(name, np.mean(scores, axis=0))


def remaining(bench: Bench) -> None:
    """How often the interval holds the contradictions left, and its width as a share of them."""
    pairs = bench.read(TRAIN, DEV)
    papers = sorted({pair.paper_id for pair in pairs})
    for strategy, budget, slice_papers in ("uncertainty", 200, 10), ("harvest", 600, 20):
        covered, widths = [], []
        for seed in range(10 * len(bench.seeds)):
            drawn = set(np.random.default_rng(seed).permutation(papers)[:slice_papers])
            pool, truth = bench.pool([pair for pair in pairs if pair.paper_id not in drawn])
            sample, actual = bench.pool([pair for pair in pairs if pair.paper_id in drawn])
            order = _serve(pool, truth, budget, strategy=strategy, seed=seed, refit_every=90)
            learner = active.fit(pool, order, truth[order])
            estimate = active.estimate_remaining(
                np.delete(learner.probabilities(pool), order),
                truth=actual,
                probabilities=learner.probabilities(sample),
                papers=sample.papers.tolist(),
            )
            left, low, high = np.delete(truth, order).sum(), estimate.low or 0, estimate.high or 0
            covered.append(low <= left <= high)
            widths.append((high - low) / left)
        name = f"{strategy} {budget}, {slice_papers} papers"
        _row(name, [100 * np.mean(covered), 100 * np.median(widths)])


def doubted(bench: Bench) -> None:
    """With 5% of the train labels flipped: doubts, the share that are flips, and of flips found."""
    pool, truth = bench.pool(bench.read(TRAIN))
    runs = []
    for seed in bench.seeds:
        flipped = np.random.default_rng(seed).random(len(pool)) < 0.05
        doubts = active.doubts(pool, range(len(pool)), np.abs(truth - flipped))
        hits = sum(flipped[doubt.index] for doubt in doubts)
        runs.append([len(doubts), 100 * hits / len(doubts), 100 * hits / flipped.sum()])
    _row("cold", np.mean(runs, axis=0))


def speed(bench: Bench) -> None:
    """Seconds from cached vectors to a new order of 50,000 pairs: the train pool, many times."""
    pairs, size = bench.read(TRAIN), 50_000
    small, truth = bench.pool(pairs)
    copies, rows = np.divmod(np.arange(size), len(small))
    vectors = np.tile(small.vectors, (copies[-1] + 1, 1))
    for count in 100, 1000, 10_000, 45_000:
        labelled = np.random.default_rng(0).permutation(size)[:count]
        began = time.perf_counter()
        pool = active.Pool(
            vectors=vectors,
            first=small.praise[rows] + copies * len(small.vectors),
            second=small.criticism[rows] + copies * len(small.vectors),
            aspects=[pairs[row].aspect for row in rows],
            sentiments=["positive"] * size,
            papers=(small.papers[rows] + copies * len(small.paper_names)).tolist(),
        )
        learner = active.fit(pool, labelled, truth[rows[labelled]], start=bench.features.starter)
        scores = active.priorities("diverse", pool, learner.probabilities(pool), labelled=labelled)
        active.plan_visits(pool, scores, waiting=np.setdiff1d(np.arange(size), labelled))
        print(f"{count:6,} labels: {time.perf_counter() - began:.2f} s")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{len(vectors):,} comments; peak memory, the encoder included: {peak:,.0f} MiB")


PARTS: Mapping[str, Callable[[Bench], None]] = {
    part.__name__: part
    for part in (speed, labels, folds, harvest, reading, starter, remaining, doubted)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds iclr2018/ and disapere/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--seeds", type=int, default=5, help="at least 2 (default: 5)")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="where to keep the vectors")
    parser.add_argument("--plots", type=Path, metavar="DIR", help="where to write the SVG plots")
    arguments = parser.parse_args()
    if not (arguments.data / TRAIN).exists():
        parser.exit(message=f"Skipped: {arguments.data / TRAIN} is not here.\n")
    bench = Bench(arguments)
    for name in arguments.only:
        print(f"\n{name}: {PARTS[name].__doc__}")
        PARTS[name](bench)


if __name__ == "__main__":
    main()
