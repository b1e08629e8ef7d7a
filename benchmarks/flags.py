"""How often the quality flags are raised, on simulated annotators.

    python -m benchmarks.flags

The rules are tried after every paper of checks and after every label, and one flag at any time
counts. Checks come ten to a paper, 15% of them C, and a paper is easier or harder as a whole.
"""

import math
import os
import random
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

import django

_NOW = datetime(2000, 1, 1, tzinfo=UTC)
_PAPER, _SHARE_OF_C, _PAPER_SPREAD = 10, 0.15, 0.5

# Accuracy on C and on N, and for how many papers it lasts.
Spell = tuple[float, float, int]


def flagged_on_checks(chance: random.Random, spells: list[Spell]) -> bool:
    from annotation.domain.quality import flags
    from annotation.models import Value

    checks = []
    for on_c, on_n, papers in spells:
        for _ in range(papers):
            ease = math.exp(chance.gauss(0, _PAPER_SPREAD))
            for _ in range(_PAPER):
                gold, skill = (Value.C, on_c) if chance.random() < _SHARE_OF_C else (Value.N, on_n)
                right = chance.random() < skill * ease / (skill * ease + 1 - skill)
                checks.append(flags.Check(gold, right, _NOW))
            low = (flags.low_accuracy(checks, gold=gold, percent=70) for gold in (Value.C, Value.N))
            if flags.falling_accuracy(checks) or any(low):
                return True
    return False


def flagged_on_speed(chance: random.Random, median: float, labels: int) -> bool:
    from annotation.domain.quality import flags

    timings = []
    for _ in range(labels):
        timings.append(flags.Timing(chance.lognormvariate(math.log(median), 0.8), _NOW))
        if flags.implausible_speed(timings):
            return True
    return False


CASES: dict[str, Callable[[random.Random], bool]] = {
    "steady, 30 checks": partial(flagged_on_checks, spells=[(0.8, 0.9, 3)]),
    "steady, 300 checks": partial(flagged_on_checks, spells=[(0.8, 0.9, 30)]),
    "barely passing, 300 checks": partial(flagged_on_checks, spells=[(0.75, 0.75, 30)]),
    "guesses 30 after 100 steady": partial(
        flagged_on_checks, spells=[(0.8, 0.9, 10), (0.5, 0.5, 3)]
    ),
    "always N, 60 checks": partial(flagged_on_checks, spells=[(0, 1, 6)]),
    "median 5 s, 1,000 labels": partial(flagged_on_speed, median=5, labels=1000),
    "median 1 s, 40 labels": partial(flagged_on_speed, median=1, labels=40),
}


def share_flagged(case: str, people: int) -> float:
    chance = random.Random(0)
    return sum(CASES[case](chance) for _ in range(people)) / people


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lockhorn.settings")
    django.setup()
    for name in CASES:
        print(f"{name}: {share_flagged(name, 1000):.1%} flagged")
