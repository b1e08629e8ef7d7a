"""How far annotators agree with gold."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotation.domain import access
from annotation.domain.confusion import Cell, Confusion, answers_on_gold
from annotation.domain.reliability import Slice
from annotation.models import Member, Role, Value
from modeling.agreement import Estimate, cohen_kappa, raw_agreement, specific_agreement

_NO_ANSWERS = Estimate(None, None, None, 0, "There are no answers on gold pairs to measure.")


@dataclass(frozen=True)
class Marks:
    kappa: Estimate
    raw: Estimate
    on_c: Estimate


class _Answer(NamedTuple):
    member: int
    pair: int
    paper: int
    given: str
    gold: str


class GoldAnswers:
    """Everyone's answers on gold pairs, but the viewer's own."""

    def __init__(self, viewer: Member, chosen: Slice) -> None:
        access.require(viewer, Role.ADMIN, Role.EXPERT)
        labels = answers_on_gold(viewer).filter(value__in=chosen.labels)
        if chosen.random_only:
            labels = labels.filter(pair__held_out=True)
        if chosen.aspect:
            labels = labels.filter(pair__aspect=chosen.aspect)
        rows = labels.values_list("member", "pair", "pair__paper", "value", "pair__label")
        self._answers = [_Answer(*row) for row in rows]
        self._labels = chosen.labels

    def overall(self) -> Marks:
        return _marks(self._answers)

    def by_member(self) -> dict[int, Marks]:
        own = defaultdict(list)
        for answer in self._answers:
            own[answer.member].append(answer)
        return {member: _marks(answers) for member, answers in own.items()}

    def confusion(self, member: int | None = None) -> Confusion:
        """A pair that several people answered alike is counted once."""
        found = {(x.pair, x.given, x.gold) for x in self._answers if member in (None, x.member)}
        tally = Counter((given, gold) for _, given, gold in found)
        counts = {
            Cell(given, gold, member, gold=True): tally[given, gold]
            for given in self._labels
            for gold in (Value.C.value, Value.N.value)
        }
        return Confusion(self._labels, counts)


def _marks(answers: Sequence[_Answer]) -> Marks:
    if not answers:
        return Marks(_NO_ANSWERS, _NO_ANSWERS, _NO_ANSWERS)
    _, _, papers, given, gold = zip(*answers, strict=True)
    return Marks(
        kappa=cohen_kappa(given, gold, papers=papers),
        raw=raw_agreement(given, gold, papers=papers),
        on_c=specific_agreement(given, gold, label="c", papers=papers),
    )
