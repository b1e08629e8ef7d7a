"""From the learner's probabilities to `Pair.priority` and `Pair.useful`.

Priorities lie in three bands. From 2: useful pairs, by their paper's worth for its reading, then
by their own. From 1: the other ranked pairs. Below 1: the random order that pairs are imported in.
"""

from collections.abc import Hashable

import numpy as np
from django.db.models import Sum
from django.db.models.functions import Length

from annotation.domain.batches import in_batches, update_rows
from annotation.domain.learning.snapshot import Row, Snapshot
from annotation.domain.working import Run
from annotation.models import Pair, Review, Study
from modeling import active

EXPLORATION = 0.1

_CHARACTERS_PER_WORD = 6
# Small enough for a pair's score to order only the pairs of its own paper.
_WITHIN_PAPER = 1e-9
# Most pairs are far from being served, and are rewritten only once they have moved by this much.
_TOLERANCE = 0.01
_BATCH = 1000


def reorder(run: Run, snapshot: Snapshot, probabilities: np.ndarray) -> int:
    """Rank the train pairs that still need labels, and return how many they are."""
    pairs = snapshot.pairs
    rank = _at_random if run.study.strategy == Study.Strategy.RANDOM else _by_worth
    priorities, useful = rank(run, snapshot, probabilities)
    ranked = [
        (pair, values)
        for pair, values in zip(
            pairs,
            zip(priorities.tolist(), useful.tolist(), probabilities.tolist(), strict=True),
            strict=True,
        )
        if pair.needed and not pair.held_out
    ]
    changed = [(*values, pair.id) for pair, values in ranked if _has_moved(pair, *values)]
    for number, batch in enumerate(in_batches(changed, _BATCH)):
        run.report("Reordering the queue", number * _BATCH, len(changed))
        with run.write():
            update_rows(Pair, ["priority", "useful", "probability"], batch)
    return len(ranked)


def _by_worth(
    run: Run, snapshot: Snapshot, probabilities: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    study, pairs, pool = run.study, snapshot.pairs, snapshot.pool
    # Begun pairs are served first whatever their rank, and held-out papers in their own order.
    waiting = np.array([pair.untouched and not pair.held_out for pair in pairs])
    scores = active.priorities(
        study.strategy,
        pool,
        probabilities,
        labelled=[i for i, pair in enumerate(pairs) if not (pair.untouched or pair.held_out)],
        exploration=EXPLORATION,
        seed=run.job.pk,
    )
    visits = active.plan_visits(pool, scores, waiting=np.flatnonzero(waiting), words=_words(study))
    of_paper = np.array([visits.paper_priorities[pair.paper] for pair in pairs])
    useful = visits.worthwhile
    return np.where(useful, 2 + of_paper + _WITHIN_PAPER * scores, 1 + scores), useful


def _at_random(
    run: Run, snapshot: Snapshot, probabilities: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Whole papers, each as likely as any other to be next, in one order for the whole study."""
    pool = snapshot.pool
    scores = active.priorities("random", pool, probabilities, seed=run.study.pk)
    first_pairs = np.unique(pool.papers, return_index=True)[1]
    of_paper = scores[first_pairs][pool.papers]
    return 2 + of_paper + _WITHIN_PAPER * scores, np.ones(len(pool), bool)


def _has_moved(pair: Row, priority: float, useful: bool, probability: float) -> bool:
    return (
        pair.probability is None
        or useful != pair.useful
        or abs(priority - pair.priority) > (0 if useful else _TOLERANCE)
        or abs(probability - pair.probability) > _TOLERANCE
    )


def _words(study: Study) -> dict[Hashable, int]:
    reviews = Review.objects.filter(paper__study=study, current=True)
    lengths = reviews.values_list("paper").annotate(length=Sum(Length("text")))
    return {paper: length // _CHARACTERS_PER_WORD for paper, length in lengths}
