"""A statistic of summed counts, and its interval from resampling whole papers."""

import functools
import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
Name = TypeVar("Name", bound=Hashable)

RESAMPLES = 1000
FEWEST_UNITS = 5
# Bundles of independent papers are independent too. Resampling this many bundles gives the same
# interval as resampling thousands of papers, at a fixed cost.
MOST_BUNDLES = 200


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure from `n` pairs and its 95% interval. `reason` explains a None, or is a caveat."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Statistic:
    """A function from tables of counts, along the last axes, to values or NaN."""

    of: Callable[[Floats], Floats]
    undefined: str


def encode(values: Sequence[Name]) -> tuple[Codes, list[Name]]:
    """Number the distinct values in an order that does not depend on the order of the rows."""
    names = sorted(set(values), key=str)
    numbers = {name: number for number, name in enumerate(names)}
    return np.fromiter(map(numbers.__getitem__, values), np.intp, len(values)), names


def estimate(
    statistic: Statistic,
    *,
    cells: Codes,
    shape: tuple[int, ...],
    papers: Codes,
    pairs: Codes,
    weights: Floats | None = None,
) -> Estimate:
    """Count each row into its flat cell of a table of `shape`, and estimate the statistic."""
    n, paper_count = (int(np.count_nonzero(np.bincount(codes))) for codes in (pairs, papers))
    if n == 0:
        return Estimate(None, None, None, 0, "No pair has been labelled by two people.")
    units, caveat = papers, ""
    if paper_count < FEWEST_UNITS:
        units = pairs
        caveat = (
            f"With fewer than {FEWEST_UNITS} papers, the interval treats pairs as independent, "
            "so it may be too narrow."
        )
    counts = _count_by_bundle(cells, math.prod(shape), units, weights)
    value = float(_apply(statistic, counts.sum(axis=0).reshape(shape)))
    if math.isnan(value):
        return Estimate(None, None, None, n, statistic.undefined)
    if n < FEWEST_UNITS:
        return Estimate(value, None, None, n, f"An interval needs {FEWEST_UNITS} pairs or more.")

    # Resamples lie side by side in memory, since numpy is slow along a table's short axes.
    tables = (counts.T @ _resamples(len(counts)).T).reshape(*shape, RESAMPLES)
    values = _apply(statistic, np.moveaxis(tables, -1, 0))
    values = values[~np.isnan(values)]
    if np.ptp(values) < 1e-12:
        # An interval of no width would claim a certainty that the sample cannot give.
        cause = "Agreement is perfect so far" if value == 1 else "The figure never varies"
        return Estimate(value, None, None, n, f"{cause}, so resampling cannot give an interval.")
    tail = _tail(len(counts))
    low, high = np.quantile(values, [tail, 1 - tail])
    return Estimate(value, min(float(low), value), max(float(high), value), n, caveat)


def _apply(statistic: Statistic, tables: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return statistic.of(tables)


def _count_by_bundle(cells: Codes, size: int, units: Codes, weights: Floats | None) -> Floats:
    present = np.bincount(units) > 0
    bundles = (np.cumsum(present) - 1)[units] % MOST_BUNDLES
    rows = min(int(present.sum()), MOST_BUNDLES)
    counts = np.bincount(bundles * size + cells, weights, minlength=rows * size)
    table = counts.reshape(rows, size).astype(np.float64)
    # Sorted by content, so that the seeded draws do not depend on how units are numbered.
    return table[np.argsort(table @ np.sqrt(np.pi + np.arange(size)))]


@functools.lru_cache(maxsize=16)
def _resamples(size: int) -> Floats:
    """How often each of `size` bundles is drawn, for each resample."""
    drawn = np.random.default_rng(0).integers(size, size=(RESAMPLES, size))
    drawn += size * np.arange(RESAMPLES)[:, None]
    times = np.bincount(drawn.ravel(), minlength=RESAMPLES * size)
    return times.reshape(RESAMPLES, size).astype(np.float64)


def _tail(size: int) -> float:
    """The share to cut from each end: under 2.5%, as plain percentiles are narrow on few papers.

    This is the expanded percentile interval, which is as wide as Student's for a mean.
    """
    z, freedom = NormalDist().inv_cdf(0.975), size - 1
    student = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    return NormalDist().cdf(-student * math.sqrt(size / freedom))
