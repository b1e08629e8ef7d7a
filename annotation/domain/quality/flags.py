"""The rules that flag an annotator. benchmarks/flags.py measures how often they are wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from annotation.domain.quality.scores import Score
from annotation.models import Value

# Far below the usual 5%: the rules are tried again after every check, and a paper's checks tend
# to go wrong together.
CHANCE = 0.001
RECENT_CHECKS, LEAST_FALL = 30, 0.2
RECENT_LABELS, FAST_SECONDS = 40, 2


class Check(NamedTuple):
    gold: str
    right: bool
    at: datetime


class Timing(NamedTuple):
    seconds: float
    at: datetime


@dataclass(frozen=True)
class Flag:
    """`since` is when the work that raised it began."""

    title: str
    evidence: str
    since: datetime


def falling_accuracy(checks: Sequence[Check]) -> Flag | None:
    """The latest checks are much worse than the earlier ones. Checks come earliest first."""
    earlier, recent = checks[:-RECENT_CHECKS], checks[-RECENT_CHECKS:]
    if not earlier:
        return None
    before, now = _score(earlier), _score(recent)
    fall = before.right / before.total - now.right / now.total
    if fall < LEAST_FALL or now.chance_beside(before) >= CHANCE:
        return None
    evidence = f"{now} right on the latest checks, after {before} before them."
    return Flag("Falling accuracy", evidence, recent[0].at)


def low_accuracy(checks: Sequence[Check], *, gold: Value, percent: int) -> Flag | None:
    """The latest checks of one class are clearly under its pass mark.

    C is rare, so answering N to everything barely lowers the accuracy on all checks.
    """
    recent = [check for check in checks if check.gold == gold][-RECENT_CHECKS:]
    score = _score(recent)
    if score.chance_at(percent / 100) >= CHANCE:
        return None
    evidence = f"{score} right on the latest {gold.label} checks; the pass mark is {percent}%."
    return Flag(f"Low accuracy on {gold.label}", evidence, recent[0].at)


def implausible_speed(timings: Sequence[Timing]) -> Flag | None:
    """Most of the latest labels came too fast to have read two comments."""
    fast = [timing for timing in timings[-RECENT_LABELS:] if timing.seconds < FAST_SECONDS]
    if 2 * len(fast) <= RECENT_LABELS:
        return None
    latest = min(len(timings), RECENT_LABELS)
    evidence = f"{len(fast)} of the latest {latest} labels took under {FAST_SECONDS} seconds."
    return Flag("Implausible speed", evidence, fast[0].at)


def _score(checks: Sequence[Check]) -> Score:
    return Score.of([check.right for check in checks])
