"""Strategies give every pair a priority from 0 to 1. The queue serves the highest first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from modAL.disagreement import KL_max_disagreement
from modAL.uncertainty import classifier_uncertainty
from modAL.utils.selection import multi_argmax
from numpy.typing import ArrayLike

from corpus.records import ASPECTS
from modeling.active._pool import Floats, Indices, Mask, Pool, places_within

# A comment's second pair is taken to teach 1 / (1 + REPEAT) as much as its first.
REPEAT = 0.6


@dataclass(frozen=True)
class _State:
    pool: Pool
    probabilities: Floats
    labelled: Mask
    random: np.random.Generator


class _Scored:
    """A classifier for modAL. Its input is the probabilities that were worked out already."""

    def predict_proba(self, probabilities: Floats) -> Floats:
        return np.stack([1 - probabilities, probabilities], axis=-1)


class _TwoScored:
    """A committee for modAL. Its input has a column of probabilities for each member."""

    def vote_proba(self, probabilities: Floats) -> Floats:
        return _Scored().predict_proba(probabilities)

    def __len__(self) -> int:
        return 2

    def __iter__(self) -> Iterator[_Scored]:
        return iter([_Scored(), _Scored()])


def _random(state: _State) -> Floats:
    return state.random.random(len(state.pool))


def _uncertainty(state: _State) -> Floats:
    return np.asarray(2 * classifier_uncertainty(_Scored(), state.probabilities))


def _diverse(state: _State) -> Floats:
    """Uncertainty, discounted for each pair of the same comment that is labelled or comes first."""
    uncertainty = _uncertainty(state)
    precedence = uncertainty + 2 * state.labelled
    criticisms = places_within(state.pool.criticism, precedence)
    praises = places_within(state.pool.praise, precedence)
    return np.asarray(uncertainty / (1 + REPEAT * (criticisms + praises / 2)))


def _committee(state: _State) -> Floats:
    """How far the fast learner and the full classifier disagree."""
    scored = ~np.isnan(state.pool.prior)
    if not scored.any():
        return _uncertainty(state)
    opinions = np.column_stack([state.probabilities, state.pool.prior])[scored]
    divergence = KL_max_disagreement(_TwoScored(), opinions)
    # The root is about proportional to the gap between the two, as worth should be.
    disagreement = np.sqrt((divergence / np.log(2)).clip(0, 1))
    # A pair that only one has scored is expected to divide them as far as it is uncertain.
    scores: Floats = _uncertainty(state) * disagreement.mean()
    scores[scored] = disagreement
    return scores


def _harvest(state: _State) -> Floats:
    return state.probabilities


_STRATEGIES: dict[str, Callable[[_State], Floats]] = {
    "random": _random,
    "uncertainty": _uncertainty,
    "diverse": _diverse,
    "committee": _committee,
    "harvest": _harvest,
}
STRATEGIES = tuple(_STRATEGIES)
# Those for which the full classifier's scores are worth their time, and become the pool's prior.
CONSULTING = ("committee", "harvest")


def priorities(
    strategy: str,
    pool: Pool,
    probabilities: ArrayLike,
    *,
    labelled: ArrayLike = (),
    exploration: float = 0.1,
    seed: int = 0,
) -> Floats:
    """A priority for every pair of the pool. `labelled` holds the indices of pairs with a label.

    `committee` takes the pool's prior as the full classifier's opinion. `exploration` is the share
    of places that go to random pairs of the least labelled aspects. Give each refit a new `seed`.
    """
    if strategy not in STRATEGIES:
        raise ValueError(f"There is no strategy {strategy!r}. Choose {', '.join(STRATEGIES)}.")
    if not 0 <= exploration <= 1:
        raise ValueError("Exploration is a share, from 0 to 1.")
    has_label = np.zeros(len(pool), bool)
    has_label[np.asarray(labelled, np.intp)] = True
    state = _State(
        pool,
        np.array(probabilities, np.float64),
        has_label,
        np.random.default_rng(seed),
    )
    if len(pool) != len(state.probabilities):
        raise ValueError("Each pair of the pool needs one probability.")
    if not len(pool):
        return np.zeros(0)
    scores = _STRATEGIES[strategy](state)
    return _explore(state, scores, exploration) if exploration and strategy != "random" else scores


def _explore(state: _State, scores: Floats, share: float) -> Floats:
    """Lift random pairs into evenly spaced places of the order, the least labelled aspect first."""
    waiting = np.flatnonzero(~state.labelled)
    aspects = state.pool.aspects[waiting]
    labels = np.bincount(state.pool.aspects[state.labelled], minlength=len(ASPECTS))
    draws = state.random.random(len(waiting))
    turns = labels[aspects] + places_within(aspects, draws) + draws

    # The first place is drawn at random, or frequent refits would always, or never, reach it.
    places = (np.arange(state.random.random(), len(waiting) * share) / share * (1 - share)).astype(
        int
    )
    explorers = waiting[np.argsort(turns)[: len(places)]]
    displaced = np.sort(scores[waiting])[::-1][places]
    lifted = scores.copy()
    lifted[explorers] = np.maximum(scores[explorers], np.nextafter(displaced, 1))
    return lifted


def shortlist(probabilities: ArrayLike, *, among: ArrayLike, size: int) -> Indices:
    """The indices, of those in `among`, that a slow classifier should score, likeliest first.

    Contradictions are rare, so the likeliest pairs include the uncertain ones.
    """
    rows = np.asarray(among, np.intp)
    if size <= 0 or not len(rows):
        return rows[:0]
    best, values = multi_argmax(np.asarray(probabilities)[rows], min(size, len(rows)))
    return np.asarray(rows[best[np.lexsort((best, -values))]])
