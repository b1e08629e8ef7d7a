"""Fitting the fast learner: logistic regression, drawn towards where it started and not to zero.

So a few labels nudge the starter and cannot wreck it, and no labels leave it as it was.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit
from threadpoolctl import ThreadpoolController

from corpus.records import ASPECTS
from modeling.active._design import Design, design_of, split_weights, weight_count
from modeling.active._learner import Learner
from modeling.active._pool import Floats, Pool
from modeling.active._vectors import BUCKETS

# A refit must stay quick, so more labelled pairs than this are sampled.
MOST_PAIRS = 8000

# How far the labels may be expected to move each kind of weight, as standard deviations.
INTERCEPT, SLOPE, MEANING, WORD, PRIOR_SHARE = 0.7, 0.15, 0.5, 0.7, 0.15
# Criticism varies more than praise, and so says more.
CRITICISM = 1.4
# A learner that has seen labels is moved this much less freely than a cold one.
WARM = 0.5

_SHARING = np.kron(np.diag([1, CRITICISM]), np.eye(len(ASPECTS)) + 1.1 / len(ASPECTS))
_threads = ThreadpoolController()


def fit(
    pool: Pool,
    indices: ArrayLike,
    targets: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    start: Learner | None = None,
) -> Learner:
    """Fit to the pairs at `indices`. A target is 1 for C, 0 for N, or the share of C votes.

    Any number of labels will do, even none or all of one class. Give every label so far, and as
    `start` a learner that has seen none of them, such as `Features.starter`.
    """
    rows, shares = np.asarray(indices, np.intp), np.asarray(targets, np.float64)
    trust = np.ones(len(rows)) if weights is None else np.asarray(weights, np.float64)
    if not len(rows) == len(shares) == len(trust):
        raise ValueError("Each labelled pair needs one target and one weight.")
    if not np.all((shares >= 0) & (shares <= 1) & (trust >= 0) & np.isfinite(trust)):
        raise ValueError("Targets must be from 0 to 1, and weights must not be negative.")
    if not len(pool):
        if start is None:
            raise ValueError("A learner cannot be fitted to a pool with no pairs.")
        return start

    if start is None:
        origin, freedom = _cold(design_of(pool, None)), 1.0
    else:
        weights_so_far = start._start + start._change
        origin = Learner(start._scale, weights_so_far, 0 * weights_so_far, start._prior_share)
        freedom = WARM
    if not len(rows):
        return origin

    if len(rows) > MOST_PAIRS:
        # Each pair keeps its draw, so the sample changes little from one refit to the next.
        kept = np.argsort(np.random.default_rng(0).random(len(pool))[rows])[:MOST_PAIRS]
        rows, shares, trust = rows[kept], shares[kept], trust[kept]
    # Threads only slow these small products down, and the web server needs the other cores.
    with _threads.limit(limits=1, user_api="blas"):
        design = origin._design(pool).take(rows)
        return _optimise(origin, design, pool.prior[rows], shares, trust, freedom)


def _cold(design: Design) -> Learner:
    """With no labels: contradictions are rare, and likelier between comments that are alike."""
    weights = np.zeros(weight_count(design.scale))
    intercepts, slopes, _ = split_weights(weights)
    intercepts[:] = -1.8
    slopes[:3] = 0.6, 0.3, 0.3
    return Learner(design.scale, weights, 0 * weights, 0.5)


def _spread(steps: Floats) -> Floats:
    """Turn steps of unit variance into changes of the weights. This map is its own transpose.

    A change for one aspect is partly shared with the others, so that rare aspects learn too.
    """
    intercepts, slopes, wide = split_weights(steps)
    moved = wide @ _SHARING
    moved[:-BUCKETS] *= MEANING
    moved[-BUCKETS:] *= WORD
    return np.concatenate(
        [INTERCEPT * (intercepts + 2 * intercepts.mean()), SLOPE * slopes, moved.ravel()]
    )


def _optimise(
    origin: Learner, design: Design, prior: Floats, shares: Floats, trust: Floats, freedom: float
) -> Learner:
    start, gap = origin._start_and_gap(design, prior)

    def moved(steps: Floats) -> tuple[Floats, float]:
        return freedom * _spread(steps[1:]), origin._prior_share + PRIOR_SHARE * float(steps[0])

    def loss(steps: Floats) -> tuple[float, Floats]:
        change, prior_share = moved(steps)
        logits = start + prior_share * gap + design.logits(change)
        errors = trust * (expit(logits) - shares)
        value = trust @ (np.logaddexp(0, logits) - shares * logits) + steps @ steps / 2
        slope = np.append(PRIOR_SHARE * (errors @ gap), freedom * _spread(design.gradient(errors)))
        return float(value), slope + steps

    steps = minimize(
        loss,
        np.zeros(1 + len(origin._start)),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": 60, "maxcor": 6, "ftol": 1e-5},
    ).x
    return Learner(origin._scale, origin._start, *moved(steps))
