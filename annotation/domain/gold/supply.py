"""How much gold a study has, against what its training and its hidden checks need."""

import math
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet, Sum

from annotation.domain.gold.promoting import unexplained
from annotation.models import Pair, Study, Value

# The share of C in the paper's own random draw, for a study with too little gold to know its own.
_USUAL_SHARE_OF_C, _ENOUGH_TO_TELL = 227 / 1500, 100


@dataclass(frozen=True)
class Amount:
    """A number of C pairs and of N pairs."""

    c: int = 0
    n: int = 0

    @classmethod
    def of(cls, pairs: QuerySet[Pair]) -> "Amount":
        c, n = (Count("pk", filter=Q(label=value)) for value in (Value.C, Value.N))
        return cls(**pairs.aggregate(c=c, n=n))

    @property
    def total(self) -> int:
        return self.c + self.n

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.c + other.c, self.n + other.n)

    def __sub__(self, other: "Amount") -> "Amount":
        """What is left of each, and never less than none."""
        return Amount(max(self.c - other.c, 0), max(self.n - other.n, 0))

    def __bool__(self) -> bool:
        return self.total > 0

    def __str__(self) -> str:
        parts = [f"{count:,} {name}" for count, name in ((self.c, "C"), (self.n, "N")) if count]
        return " and ".join(parts) or "none"


@dataclass(frozen=True)
class Need:
    wanted: Amount
    missing: Amount


@dataclass(frozen=True)
class Supply:
    """Needs are per annotator: everyone may be given the same gold, but nobody a pair twice."""

    gold: Amount
    papers: int
    unexplained: int
    training: Need
    with_retake: Need
    checks_wanted: int
    checks_missing: int
    # About how many more pairs a random draw must take to cover all three.
    to_draw: int


def round_amount(study: Study, number: int) -> Amount:
    """Half C. The odd pair is an N, of which there are more."""
    size = study.first_round_size if number == 1 else study.second_round_size
    return Amount(size // 2, size - size // 2)


def measure(study: Study) -> Supply:
    pairs = study.pairs.filter(gold=True)
    gold = Amount.of(pairs)
    training = round_amount(study, 1) + round_amount(study, 2)
    with_retake = training + round_amount(study, 2)
    spent, reserved = (training, with_retake) if study.training_required else (Amount(), Amount())
    checks = _checks_per_annotator(study)
    return Supply(
        gold=gold,
        papers=pairs.values("paper").distinct().count(),
        unexplained=pairs.filter(unexplained()).count(),
        training=Need(training, training - gold),
        with_retake=Need(with_retake, with_retake - gold),
        checks_wanted=checks,
        checks_missing=max(checks - (gold - spent).total, 0),
        to_draw=max(_draw_for(reserved - gold, gold), reserved.total + checks - gold.total),
    )


def _checks_per_annotator(study: Study) -> int:
    """How many checks each is served while they share the labels that the study still needs."""
    labels = study.pairs.filter(needed__gt=0).aggregate(sum=Sum("needed"))["sum"] or 0
    people = study.members.filter(is_annotator=True, active=True).exclude(user=None).count()
    each = labels / max(people, study.labels_per_pair)
    return math.ceil(each * study.check_percent / (100 - study.check_percent))


def _draw_for(missing: Amount, gold: Amount) -> int:
    known = gold.total >= _ENOUGH_TO_TELL and gold.c and gold.n
    share = gold.c / gold.total if known else _USUAL_SHARE_OF_C
    return math.ceil(max(missing.c / share, missing.n / (1 - share)))
