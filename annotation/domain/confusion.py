"""Cells of confusion matrices, and the pairs that lie in each."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Label, Member


@dataclass(frozen=True)
class Cell:
    """Pairs that member `first` labelled `row`, and member `second`, or gold, labelled `column`.

    None stands for anyone.
    """

    row: str
    column: str
    first: int | None = None
    second: int | None = None
    gold: bool = False


@dataclass(frozen=True)
class Confusion:
    """The number of pairs in each cell. A cell that would mirror another is left out."""

    labels: Sequence[str]
    counts: dict[Cell, int]


def answers_on_gold(viewer: Member) -> QuerySet[Label]:
    """Blind answers that can be marked against gold: hidden checks, and votes on gold pairs.

    The viewer's own are left out, since a count that rose would show which pair was a check.
    So are the experts' labels that the gold was made from.
    """
    labels = Label.objects.filter(study=viewer.study, pair__gold=True)
    checks = labels.filter(source=Label.Source.CHECK, blind=True, voided=False)
    return (
        (checks | labels.for_agreement()).exclude(source=Label.Source.GOLD).exclude(member=viewer)
    )


def in_cell(viewer: Member, cell: Cell) -> Q:
    """A filter for pairs."""
    votes = Label.objects.for_agreement().filter(study=viewer.study)
    first = (answers_on_gold(viewer) if cell.gold else votes).filter(value=cell.row)
    if cell.first:
        first = first.filter(member=cell.first)
    if cell.gold:
        return Q(pk__in=first.values("pair"), label=cell.column)
    second = Label.objects.for_agreement().filter(pair=OuterRef("pair"), value=cell.column)
    if cell.second:
        second = second.filter(member=cell.second)
    met = first.filter(Exists(second.exclude(pk=OuterRef("pk"))))
    return Q(pk__in=met.values("pair"))
