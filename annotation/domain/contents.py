"""What a study holds, as the tables and records that exports and releases write."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Coalesce

from annotation.domain import access
from annotation.models import Decision, Label, Member, Pair, Paper, Review, Study
from annotation.models.labels import LabelQuerySet
from corpus import records
from corpus.tabular import Table

# Each column, and the lookup or expression that fills it.
Columns = Mapping[str, Any]

_IDENTITY = {
    "paper_id": "paper__key",
    "pair_id": "number",
    "hypothesis": "first__text",
    "premise": "second__text",
    "aspect": "aspect",
    "s1": "first_sentiment",
    "s2": "second_sentiment",
    "line_pair": "line_pair",
}
LABEL_COLUMNS = _IDENTITY | {"label": "label", "severity": "severity"}
_BLIND = Label.objects.for_agreement().filter(pair=OuterRef("pair"), member=OuterRef("member"))
VOTE_COLUMNS: Columns = {
    **{column: f"pair__{lookup}" for column, lookup in _IDENTITY.items()},
    "label": "value",
    "severity": "severity",
    "annotator": "member__name",
    "blind_label": Coalesce(Subquery(_BLIND.values("value")), Value("")),
    "served_by": "strategy",
}


@dataclass(frozen=True)
class Contents:
    """A study as read through the alias `using`, without the papers that `viewer` is barred from.

    Rows come paper by paper, in the order in which they were ingested.
    """

    study: Study
    using: str
    viewer: Member | None = None

    def papers(self) -> QuerySet[Paper]:
        papers = Paper.objects.filter(study=self.study)
        if self.viewer:
            papers = access.papers_for(self.viewer)
        return papers.using(self.using).order_by("id")

    def reviews(self) -> QuerySet[Review]:
        reviews = Review.objects.using(self.using).filter(paper__study=self.study, current=True)
        if self.viewer:
            reviews = reviews.filter(access.not_barred(self.viewer))
        return reviews.order_by("paper", "position")

    def pairs(self) -> QuerySet[Pair]:
        pairs = Pair.objects.filter(study=self.study)
        if self.viewer:
            pairs = access.pairs_for(self.viewer)
        return pairs.using(self.using).exclude(state=Pair.State.WITHDRAWN).order_by("paper", "id")

    def settled(self) -> QuerySet[Pair]:
        return self.pairs().filter(state=Pair.State.SETTLED)

    def labels(self) -> LabelQuerySet:
        """Every revision, but none that the experts are still giving blind for a gold draw."""
        labels = Label.objects.using(self.using).filter(study=self.study)
        if self.viewer:
            labels = labels.exclude(pair__paper__bars__member=self.viewer)
        drawn = Q(source=Label.Source.GOLD, pair__drawn__isnull=False)
        return labels.exclude(drawn).order_by("pair__paper", "pair", "id")


def table(rows: QuerySet[Any], columns: Columns, **types: type) -> Table:
    values = rows.values_list(*columns.values())
    return Table(list(columns), values.iterator(), {"pair_id": int, **types})


def final_labels(contents: Contents) -> Table:
    return table(contents.settled(), LABEL_COLUMNS)


def all_pairs(contents: Contents) -> Table:
    standing = Decision.objects.filter(pair=OuterRef("pk"), current=True)
    # A final CON is the one label that a pair has without being settled.
    con = Subquery(standing.filter(value=Decision.Outcome.CON).values("value"))
    label = Case(When(state=Pair.State.CONFLICT, then=con), default=F("label"))
    columns = LABEL_COLUMNS | {
        "label": Coalesce(label, Value("")),
        "pair_state": "state",
        "provenance": "provenance",
        "explanation": Coalesce(
            Subquery(standing.values("reason")), Value(""), output_field=TextField()
        ),
    }
    return _with_unknown_columns(contents.pairs(), columns)


def votes(contents: Contents) -> Table:
    return _with_unknown_columns(contents.labels().votes(), {**VOTE_COLUMNS, "basis": "basis"})


def papers(contents: Contents, *, unknown_fields: bool = True) -> Iterator[records.Paper]:
    """Each paper with its current reviews. Needs a snapshot, since two queries run side by side."""
    by_paper = itertools.groupby(contents.reviews().iterator(200), lambda review: review.paper_id)
    paper_id, reviews = next(by_paper, (None, iter(())))
    for paper in contents.papers().iterator():
        own: tuple[records.Review, ...] = ()
        if paper.pk == paper_id:
            own = tuple(_review(review, unknown_fields) for review in reviews)
            paper_id, reviews = next(by_paper, (None, iter(())))
        described = (paper.title, paper.abstract, paper.url, paper.venue)
        yield records.Paper(paper.key, own, *described, paper.extra if unknown_fields else {})


def _review(row: Review, unknown_fields: bool) -> records.Review:
    extra = dict(row.extra) if unknown_fields else {}
    if row.tag_source in (Review.TagSource.MODEL, Review.TagSource.EXPERT):
        extra["tag_source"] = row.tag_source
    tags = None if row.tags is None else tuple(records.Tag(*tag) for tag in row.tags)
    return records.Review(row.text, row.sentences, tags, row.key, row.score, extra)


def _with_unknown_columns(rows: QuerySet[Any], columns: Columns) -> Table:
    extras = rows.exclude(extra={}).order_by().values_list("extra", flat=True).iterator()
    names = sorted({name for extra in extras for name in extra})
    headers = list(columns)
    for name in names:
        # An imported column may share its name with one of ours, and hold something else.
        header = name
        while header in headers or (header != name and header in names):
            header = f"source_{header}"
        headers.append(header)
    found = rows.values_list(*columns.values(), "extra").iterator()
    widened = ((*own, *(extra.get(name, "") for name in names)) for *own, extra in found)
    return Table(headers, widened, {"pair_id": int})
