"""Which gold pairs a round is made of."""

import random
from collections import defaultdict
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from annotation.domain.errors import NoWorkError
from annotation.domain.gold.promoting import unexplained
from annotation.domain.gold.supply import Amount
from annotation.domain.queue.eligibility import new_to
from annotation.models import Member, Pair, Value
from annotation.models.training import Exercise


class TooLittleGoldError(NoWorkError):
    """Says nothing of the classes, since the annotator who reads it could use that."""

    def __init__(self) -> None:
        super().__init__(
            "This study does not have enough practice pairs that are new to you. That is no fault "
            "of yours. Ask an admin to add gold or to waive your training: the Quality page shows "
            "them what is missing."
        )


class Choice(NamedTuple):
    pair: int
    label: str
    paper: int
    review_pair: int | None
    second_best: bool


def fresh(member: Member) -> QuerySet[Pair]:
    """The gold that the member has never met."""
    served = member.leases.filter(pair=OuterRef("pk"))
    return Pair.objects.filter(new_to(member), ~Exists(served), study=member.study, gold=True)


def choose(member: Member, amount: Amount, *, number: int) -> list[Choice]:
    """Pick pairs for a round, in the order in which to serve them.

    They come from few papers, which saves reading and leaves whole papers for hidden checks.
    Round one prefers pairs with an explanation. Round two prefers papers that training has not
    touched, since comments recur across a paper's pairs.
    """
    met = Exercise.objects.filter(round__member=member, pair__paper=OuterRef("paper"))
    pairs = fresh(member).annotate(second_best=unexplained() if number == 1 else Exists(met))
    rows = pairs.order_by("pk").values_list("pk", "label", "paper", "review_pair", "second_best")
    choices = [Choice(*row) for row in rows]
    if amount - _amount(choices):
        raise TooLittleGoldError
    pool = _few_papers(_best(choices, amount), amount)
    # Both classes are sampled from the same papers, or the later papers would be all C.
    random.shuffle(pool)
    pool.sort(key=lambda choice: choice.second_best)
    c, n = ([choice for choice in pool if choice.label == value] for value in (Value.C, Value.N))
    return _in_reading_order(c[: amount.c] + n[: amount.n])


def _amount(choices: list[Choice]) -> Amount:
    c = sum(choice.label == Value.C for choice in choices)
    return Amount(c, len(choices) - c)


def _best(choices: list[Choice], amount: Amount) -> list[Choice]:
    """Leave out a class's second-best pairs if its others are enough."""
    short = amount - _amount([choice for choice in choices if not choice.second_best])
    return [x for x in choices if not x.second_best or (short.c if x.label == Value.C else short.n)]


def _few_papers(choices: list[Choice], amount: Amount) -> list[Choice]:
    by_paper = defaultdict(list)
    for choice in choices:
        by_paper[choice.paper].append(choice)
    papers = random.sample(list(by_paper.values()), len(by_paper))
    papers.sort(key=lambda paper: all(choice.second_best for choice in paper))
    pool: list[Choice] = []
    for paper in papers:
        pool += paper
        amount -= _amount(paper)
        if not amount:
            break
    return pool


def _in_reading_order(choices: list[Choice]) -> list[Choice]:
    """Random, but keeping a paper's pairs together, and within it a review pair's."""
    place: defaultdict[object, float] = defaultdict(random.random)
    return sorted(
        choices, key=lambda x: (place[x.paper], place[x.paper, x.review_pair], random.random())
    )
