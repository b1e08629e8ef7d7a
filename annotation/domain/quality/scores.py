"""Right answers out of a number asked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Score:
    right: int
    total: int

    @classmethod
    def of(cls, outcomes: Sequence[bool]) -> "Score":
        return cls(sum(outcomes), len(outcomes))

    def __str__(self) -> str:
        return f"{self.right:,} of {self.total:,}"

    @property
    def share(self) -> float | None:
        return self.right / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which holds up for few answers and for a perfect score."""
        if not self.total:
            return 0.0, 1.0
        middle = self.right + _Z**2 / 2
        half = _Z * math.sqrt(self.right * (self.total - self.right) / self.total + _Z**2 / 4)
        scale = self.total + _Z**2
        return max((middle - half) / scale, 0.0), min((middle + half) / scale, 1.0)

    def reaches(self, percent: int) -> bool:
        """In whole numbers, so that exactly the mark passes."""
        return self.total > 0 and 100 * self.right >= percent * self.total

    def chance_at(self, accuracy: float) -> float:
        """How often someone this accurate would do no better: the binomial test, one-sided."""
        return sum(
            math.comb(self.total, k) * accuracy**k * (1 - accuracy) ** (self.total - k)
            for k in range(self.right + 1)
        )

    def chance_beside(self, other: "Score") -> float:
        """How often so few of both scores' right answers fall here: Fisher's test, one-sided."""
        right, total = self.right + other.right, self.total + other.total
        ways = sum(
            math.comb(right, k) * math.comb(total - right, self.total - k)
            for k in range(self.right + 1)
        )
        return ways / math.comb(total, self.total)
