"""Labelling replayed on a pool whose labels are known, with the queue's own selection."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from corpus.splits import TRAIN, split_of
from modeling.active._fitting import fit
from modeling.active._learner import Learner
from modeling.active._pool import Indices, Mask, Pool
from modeling.active._strategies import priorities
from modeling.active._visits import plan_visits


@dataclass(frozen=True, kw_only=True)
class Replay:
    """How to replay. Exploration, the random slice and keeping to a paper are off at zero.

    The first `warm_up` pairs are drawn at random. `random_share` is the share of the work that goes
    to validation and test papers, which are then served whole and never learnt from.
    """

    strategy: str = "uncertainty"
    seed: int = 0
    refit_every: int = 10
    warm_up: int = 0
    exploration: float = 0.0
    random_share: float = 0.0
    reading_cost: float = 0.0
    words: Mapping[Hashable, int] | None = None


def replay(
    pool: Pool,
    reveal: Callable[[int], float | None],
    settings: Replay,
    *,
    start: Learner | None = None,
) -> Iterator[int]:
    """Yield each pair's index once, in the order served.

    `reveal` is asked for a pair's target only after it is served. None teaches nothing.
    """
    held_out = np.zeros(len(pool), bool)
    if settings.random_share:
        splits = [split_of(str(paper)) != TRAIN for paper in pool.paper_names]
        held_out = np.array(splits, bool)[pool.papers]
    chosen = _Chooser(pool, ~held_out, settings, start).serve(reveal)
    random_slice = _whole_papers(pool, held_out, settings.seed)

    # The two streams take turns between papers, as an annotator's work does.
    served = from_slice = 0
    slice_paper = last_paper = -1
    for index in chosen:
        if not settings.reading_cost or pool.papers[index] != last_paper:
            while from_slice < len(random_slice) and (
                from_slice < settings.random_share * served
                or pool.papers[random_slice[from_slice]] == slice_paper
            ):
                slice_paper = pool.papers[random_slice[from_slice]]
                yield int(random_slice[from_slice])
                served, from_slice = served + 1, from_slice + 1
        last_paper = pool.papers[index]
        yield index
        served += 1
    yield from random_slice[from_slice:].tolist()


def _whole_papers(pool: Pool, members: Mask, seed: int) -> Indices:
    rows = np.flatnonzero(members)
    turns = np.random.default_rng(seed).permutation(len(pool.paper_names))
    return rows[np.argsort(turns[pool.papers[rows]], kind="stable")]


class _Chooser:
    """The worker and the queue in one: it refits, stores priorities, and serves by them."""

    def __init__(self, pool: Pool, waiting: Mask, settings: Replay, start: Learner | None) -> None:
        self._pool, self._waiting, self._settings, self._start = pool, waiting, settings, start
        self._random = np.random.default_rng(settings.seed)
        # Ties are broken by chance, so that the order of a file's rows gives nothing away.
        self._shuffled = self._random.permutation(len(pool))
        self._served: list[int] = []
        self._targets: dict[int, float] = {}

    def serve(self, reveal: Callable[[int], float | None]) -> Iterator[int]:
        batch = iter(self._open()[: self._settings.warm_up].tolist())
        while self._waiting.any():
            for index in batch:
                self._waiting[index] = False
                self._served.append(index)
                yield index
                if (target := reveal(index)) is not None:
                    self._targets[index] = target
            batch = self._next_batch()

    def _open(self) -> Indices:
        return self._shuffled[self._waiting[self._shuffled]]

    def _next_batch(self) -> Iterator[int]:
        pool, settings, rows = self._pool, self._settings, self._open()
        if settings.strategy == "random":
            probabilities = np.zeros(len(pool))
        else:
            targets = self._targets
            learner = fit(pool, list(targets), list(targets.values()), start=self._start)
            probabilities = learner.probabilities(pool)
        scores = priorities(
            settings.strategy,
            pool,
            probabilities,
            labelled=self._served,
            exploration=settings.exploration,
            seed=int(self._random.integers(2**32)),
        )
        rows = rows[np.argsort(-scores[rows], kind="stable")]
        if settings.reading_cost:
            visits = plan_visits(
                pool, scores, waiting=rows, words=settings.words, reading_cost=settings.reading_cost
            )
            turns = -np.array([visits.paper_priorities[paper] for paper in pool.paper_names])
            if self._served:
                turns[pool.papers[self._served[-1]]] = -np.inf
            rows = rows[visits.worthwhile[rows]]
            rows = rows[np.lexsort((pool.papers[rows], turns[pool.papers[rows]]))]
        # Late in a large study ten labels change nothing, so refits thin out to one in each 2%.
        yield from rows[: max(settings.refit_every, len(self._served) // 50)].tolist()
