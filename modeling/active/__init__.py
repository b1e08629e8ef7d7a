"""Active learning: a fast learner on cached comment vectors, and the order that it gives a pool.

    features = load_features()
    pool = Pool(vectors=features.encode(comments), first=..., second=..., ...)
    learner = fit(pool, indices, targets, start=features.starter)
    scores = priorities("uncertainty", pool, learner.probabilities(pool), labelled=...)
    visits = plan_visits(pool, scores, waiting=...)

Importing this package does not import torch; `load_features` does.
"""

from modeling.active._calibration import Bin, calibration_bins, estimate_remaining
from modeling.active._doubts import Doubt, doubts
from modeling.active._features import Features, load_features
from modeling.active._fitting import fit
from modeling.active._learner import Learner
from modeling.active._pool import Pool
from modeling.active._promotion import Promotion, judge_promotion
from modeling.active._replay import Replay, replay
from modeling.active._strategies import CONSULTING, STRATEGIES, priorities, shortlist
from modeling.active._visits import READING_COST, Visits, plan_visits

__all__ = [
    "CONSULTING",
    "READING_COST",
    "STRATEGIES",
    "Bin",
    "Doubt",
    "Features",
    "Learner",
    "Pool",
    "Promotion",
    "Replay",
    "Visits",
    "calibration_bins",
    "doubts",
    "estimate_remaining",
    "fit",
    "judge_promotion",
    "load_features",
    "plan_visits",
    "priorities",
    "replay",
    "shortlist",
]
