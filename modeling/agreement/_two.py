"""Agreement between two lists of labels, given to the same pairs in the same order.

`papers` names each pair's paper. Without it, every pair is taken to be independent.
"""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from corpus.records import LABELS
from modeling.agreement._bootstrap import Estimate, Statistic, encode, estimate
from modeling.agreement._statistics import KAPPA, RAW, agreement_on


def cohen_kappa(
    first: Sequence[str], second: Sequence[str], *, papers: Sequence[Hashable] | None = None
) -> Estimate:
    """Agreement beyond what each person's own rates of the labels would give by chance."""
    return _estimate(KAPPA, first, second, papers)


def raw_agreement(
    first: Sequence[str], second: Sequence[str], *, papers: Sequence[Hashable] | None = None
) -> Estimate:
    """The share of pairs that were given the same label."""
    return _estimate(RAW, first, second, papers)


def specific_agreement(
    first: Sequence[str],
    second: Sequence[str],
    *,
    label: str = "c",
    papers: Sequence[Hashable] | None = None,
) -> Estimate:
    """Agreement on one label, which the many easy pairs of another label cannot inflate."""
    names = sorted({*first, *second})
    position = names.index(label) if label in names else None
    return _estimate(agreement_on(label, position), first, second, papers)


def confusion_matrix(
    first: Sequence[str], second: Sequence[str], *, labels: Sequence[str] = LABELS
) -> list[list[int]]:
    """Counts with a row for each of the first person's labels and a column for the second's."""
    counts = Counter(zip(first, second, strict=True))
    return [[counts[row, column] for column in labels] for row in labels]


def _estimate(
    statistic: Statistic,
    first: Sequence[str],
    second: Sequence[str],
    papers: Sequence[Hashable] | None,
) -> Estimate:
    n = len(first)
    if len(second) != n or (papers is not None and len(papers) != n):
        raise ValueError("Each pair needs two labels and one paper, but the lists' lengths differ.")
    codes, names = encode([*first, *second])
    return estimate(
        statistic,
        cells=codes[:n] * len(names) + codes[n:],
        shape=(len(names), len(names)),
        papers=np.arange(n) if papers is None else encode(papers)[0],
        pairs=np.arange(n),
    )
