"""Active learning: a fast learner on cached comment vectors, and the order that it gives a pool.

    features = load_features()
    pool = Pool(vectors=features.encode(comments), first=..., second=..., ...)
    learner = fit(pool, indices, targets, start=features.starter)
    scores = priorities("uncertainty", pool, learner.probabilities(pool), labelled=...)
    visits = plan_visits(pool, scores, waiting=...)

Importing this package does not import torch; `load_features` does.
"""

from modeling.active._features import Features, load_features
from modeling.active._learner import Learner, fit
from modeling.active._pool import Pool
from modeling.active._strategies import STRATEGIES, priorities
from modeling.active._visits import Visits, plan_visits

__all__ = [
    "STRATEGIES",
    "Features",
    "Learner",
    "Pool",
    "Visits",
    "fit",
    "load_features",
    "plan_visits",
    "priorities",
]
