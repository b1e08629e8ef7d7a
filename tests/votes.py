"""Invented votes, and what scikit-learn makes of them."""

import itertools
import random
from collections import namedtuple

import numpy as np
from sklearn.metrics import cohen_kappa_score

from annotation.models import Label
from tests.factories import add_gold, ingest, paper_ids, row

NAMES = ["ann", "ben", "cat"]
Vote = namedtuple("Vote", "item name value aspect held_out")


def add_votes(study):
    """Import seeded votes by one, two or three people on each pair of eight papers."""
    chance, votes = random.Random(0), []
    for split in ("train", "test"):
        for item in itertools.product(itertools.islice(paper_ids(split), 4), range(12)):
            truth, aspect = chance.choice("cnn"), ("clarity", "substance")[item[1] % 2]
            for name in chance.sample(NAMES, chance.choice([1, 2, 3, 3])):
                value = truth if chance.random() < 0.7 else chance.choice(["c", "n", "con"])
                votes.append(Vote(item, name, value, aspect, split != "train"))
    ingest(study, *(row(*x.item, label=x.value, annotator=x.name, aspect=x.aspect) for x in votes))
    return votes


def add_checks(study, member, *, gold, given):
    """Add a paper of gold pairs that the member has answered as hidden checks."""
    pairs = add_gold(study, labels=gold)
    for pair, value in zip(pairs, given, strict=True):
        Label.objects.create(
            study=study, pair=pair, member=member, value=value, source="check", counted=False
        )
    return pairs


def shared(votes, first, second):
    """Two people's labels on the pairs that both labelled."""
    one, other = ({x.item: x.value for x in votes if x.name == name} for name in (first, second))
    items = sorted(one.keys() & other.keys())
    return [one[item] for item in items], [other[item] for item in items]


def library_kappa(votes):
    couples = itertools.combinations(NAMES, 2)
    return np.mean([cohen_kappa_score(*shared(votes, *couple)) for couple in couples])
