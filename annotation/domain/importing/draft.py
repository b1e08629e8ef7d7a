"""Some papers with all that hangs on them, changed in memory and saved in a few statements."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, cast

from django.db import models
from django.utils import timezone

from annotation.domain import bars
from annotation.domain.batches import update_rows
from annotation.domain.importing.rows import Row, insert, new
from annotation.domain.reports import blindness
from annotation.models import (
    Comment,
    Decision,
    Label,
    Member,
    Pair,
    Paper,
    Review,
    ReviewPair,
    Study,
)
from corpus.splits import split_of

# Each table refers only to those before it.
_SAVE_ORDER = (Member, Paper, Review, ReviewPair, Comment, Pair, Label, Decision)


@dataclass
class PairDraft:
    """A pair with every revision of its labels and decisions, oldest first."""

    row: Pair
    labels: list[Label] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)

    @property
    def standing(self) -> Decision | None:
        return next((decision for decision in self.decisions if decision.current), None)


@dataclass
class PaperDraft:
    row: Paper
    reviews: list[Review] = field(default_factory=list)
    review_pairs: dict[tuple[int, int], ReviewPair] = field(default_factory=dict)
    comments: dict[tuple[int, int, int, str], Comment] = field(default_factory=dict)
    pairs: dict[str, list[PairDraft]] = field(default_factory=lambda: defaultdict(list))
    # The paper's place in the random order that holds until a model ranks its pairs.
    draw: float = field(default_factory=random.random)

    @property
    def current_reviews(self) -> list[Review]:
        return sorted((r for r in self.reviews if r.current), key=lambda review: review.position)

    @property
    def all_pairs(self) -> list[PairDraft]:
        return [pair for twins in self.pairs.values() for pair in twins]


class Draft:
    """Use inside a transaction that holds the study's row.

    A draft of `unseen` papers loads none, so it can be made earlier. Ask `holds` before saving it.
    """

    def __init__(self, study: Study, keys: Collection[str], *, unseen: bool = False) -> None:
        self.study = study
        # One moment for all its rows, which is then converted for the database only once.
        self.now = timezone.now()
        self.counts: Counter[str] = Counter()
        self._added: dict[type[models.Model], list[models.Model]] = defaultdict(list)
        self._changed: dict[type[models.Model], dict[int, models.Model]] = defaultdict(dict)
        self._members = {member.name: member for member in study.members.all()}
        self.papers = {} if unseen else _load(study, keys)
        for key in keys:
            if key not in self.papers:
                self.papers[key] = PaperDraft(
                    self.add(Paper, study=study, key=key, split=split_of(key))
                )
                self.counts["papers"] += 1

    def holds(self, study: Study) -> bool:
        """Whether a draft of unseen papers is still what the study, as it is now, would give."""
        stored = {name: member.pk for name, member in self._members.items() if member.pk}
        return (
            study.labels_per_pair == self.study.labels_per_pair
            and dict(study.members.values_list("name", "pk")) == stored
            and are_unseen(study, self.papers)
        )

    def add(self, model: type[Row], **values: Any) -> Row:
        row = new(model, **values)
        self._added[model].append(row)
        return row

    def change(self, row: models.Model, **values: object) -> bool:
        """Set fields, and say whether any differed."""
        differed = False
        for name, value in values.items():
            if getattr(row, name) != value:
                setattr(row, name, value)
                differed = True
        if differed:
            self.touch(row)
        return differed

    def touch(self, row: models.Model) -> None:
        if not row._state.adding:
            self._changed[type(row)][row.pk] = row

    def member(self, name: str) -> Member:
        if name not in self._members:
            self._members[name] = self.add(Member, study=self.study, name=name)
        return self._members[name]

    def comment(
        self,
        paper: PaperDraft,
        text: str,
        review: Review | None = None,
        span: tuple[int, int] = (0, 0),
    ) -> Comment:
        """The paper's one row for this comment, which its pairs and its cached features share."""
        key = (id(review), *span, text)
        if key not in paper.comments:
            paper.comments[key] = self.add(
                Comment, paper=paper.row, text=text, review=review, start=span[0], end=span[1]
            )
        return paper.comments[key]

    def save(self) -> None:
        for model in _SAVE_ORDER:
            # Changes first: a superseded row must make way for the one that replaces it.
            if changed := self._changed[model].values():
                fields = [field for field in model._meta.fields if not field.primary_key]
                rows = [[*(_value(row, field) for field in fields), row.pk] for row in changed]
                update_rows(model, [field.name for field in fields], rows)
            insert(model, self._added[model])
        # In the same write, or they would be open for a moment to those who must not meet them.
        bars.inherit(self.study, cast(list[Paper], self._added[Paper]))
        blindness.cover(self.study, cast(list[Pair], self._added[Pair]))


def are_unseen(study: Study, keys: Collection[str]) -> bool:
    return not study.papers.filter(key__in=list(keys)).exists()


def _value(row: models.Model, field: "models.Field[object, object]") -> object:
    """A field's value, reading a foreign key from its row, which may only just have been saved."""
    if isinstance(field, models.ForeignKey) and field.is_cached(row):
        target = getattr(row, field.name)
        return target and target.pk
    return getattr(row, field.attname)


def _load(study: Study, keys: Collection[str]) -> dict[str, PaperDraft]:
    papers = {row.pk: PaperDraft(row) for row in study.papers.filter(key__in=keys)}
    if not (ids := list(papers)):
        return {}
    reviews = Review.objects.filter(paper__in=ids).order_by("id").in_bulk()
    for review in reviews.values():
        papers[review.paper_id].reviews.append(review)
    review_pairs = ReviewPair.objects.filter(paper__in=ids).in_bulk()
    for couple in review_pairs.values():
        papers[couple.paper_id].review_pairs[couple.first, couple.second] = couple
    comments = Comment.objects.filter(paper__in=ids).in_bulk()
    for comment in comments.values():
        comment.review = reviews.get(comment.review_id)
        key = (id(comment.review), comment.start, comment.end, comment.text)
        papers[comment.paper_id].comments[key] = comment
    pairs = {}
    for row in Pair.objects.select_for_update(no_key=True).filter(paper__in=ids).order_by("id"):
        row.first, row.second = comments[row.first_id], comments[row.second_id]
        row.review_pair = review_pairs.get(row.review_pair_id)
        pairs[row.pk] = PairDraft(row)
        papers[row.paper_id].pairs[row.key].append(pairs[row.pk])
        if row.held_out:
            papers[row.paper_id].draw = row.priority
    for label in Label.objects.filter(pair__paper__in=ids).order_by("id"):
        pairs[label.pair_id].labels.append(label)
    for decision in Decision.objects.filter(pair__paper__in=ids).order_by("id"):
        pairs[decision.pair_id].decisions.append(decision)
    return {paper.row.key: paper for paper in papers.values()}
