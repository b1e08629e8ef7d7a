"""How far a study's annotators agree."""

import itertools
from dataclasses import dataclass

from annotation.models import Label, Study
from modeling.agreement import Estimate, Votes

_NOTHING_SHARED = Estimate(None, None, None, 0, "They have labelled no pair in common.")


@dataclass(frozen=True)
class Couple:
    first: str
    second: str
    kappa: Estimate


@dataclass(frozen=True)
class Agreement:
    """Cohen's kappa over C, N and CON for every two annotators, and the mean of those defined."""

    mean: Estimate
    couples: list[Couple]


def measure(study: Study) -> Agreement:
    names = dict(study.members.values_list("pk", "name"))
    labels = Label.objects.for_agreement().filter(study=study)
    rows = [
        (pair, names[member], value, paper)
        for pair, member, value, paper in labels.order_by("pair", "member").values_list(
            "pair", "member", "value", "pair__paper"
        )
    ]
    votes = Votes(rows)
    kappas = votes.kappas()
    annotators = sorted({name for _, name, _, _ in rows})
    couples = [
        Couple(first, second, kappas.get((first, second), _NOTHING_SHARED))
        for first, second in itertools.combinations(annotators, 2)
    ]
    return Agreement(votes.mean_kappa(), couples)
