"""Which papers need a discussion, and one paper's report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from annotation.domain.answers import checked_text
from annotation.domain.errors import RuleError
from annotation.domain.reports import blindness, stored, visibility
from annotation.models import Member
from annotation.models.reports import Disagreement, ReportedPaper
from corpus.records import ASPECTS, SEVERITIES
from modeling.report import Report

PRESENT = ~Q(change=Disagreement.Change.GONE)
STANDING = (
    PRESENT & ~Q(verdict=Disagreement.Verdict.DISMISSED) & ~Q(stage=Disagreement.Stage.RESOLVED)
)
# A paper has a status if one of its disagreements does.
_STATUSES = {
    "open": ("Still open", STANDING),
    "unchecked": ("To check", PRESENT & Q(verdict="", stage="")),
    "confirmed": ("Confirmed", PRESENT & Q(verdict=Disagreement.Verdict.CONFIRMED)),
    "discussed": ("Discussed", PRESENT & Q(stage=Disagreement.Stage.DISCUSSED)),
    "resolved": ("Resolved", PRESENT & Q(stage=Disagreement.Stage.RESOLVED)),
    "dismissed": ("Dismissed", PRESENT & Q(verdict=Disagreement.Verdict.DISMISSED)),
    "changed": ("Changed by a revision", ~Q(change="")),
}
STATUSES = {name: title for name, (title, _) in _STATUSES.items()} | {"none": "Nothing found"}
ORDERS = ("disagreement", "spread")


@dataclass(frozen=True, kw_only=True)
class Filters:
    """`severity` is the least that counts. With `aspect` and `status`, one finding must fit all."""

    venue: int | None = None
    upload: int | None = None
    aspect: str = ""
    severity: str = ""
    status: str = ""
    search: str = ""
    order: str = ""

    def __post_init__(self) -> None:
        choices = {"aspect": ASPECTS, "severity": SEVERITIES, "status": STATUSES, "order": ORDERS}
        for name, known in choices.items():
            if getattr(self, name) not in ("", *known):
                raise RuleError(f"The {name} must be one of {', '.join(known)}.")

    @property
    def picks_findings(self) -> bool:
        """Whether a paper needs a disagreement that fits."""
        return self.status != "none" and bool(self.status or self.aspect or self.severity)


@dataclass(frozen=True)
class PaperReport:
    """`report` is None until the paper is analysed. `disagreements` leave out those `gone`."""

    paper: ReportedPaper
    report: Report | None
    disagreements: list[Disagreement]
    gone: list[Disagreement]

    @property
    def standing(self) -> list[Disagreement]:
        """Those neither dismissed nor resolved, the weightiest first."""
        return sorted((row for row in self.disagreements if row.stands), key=lambda r: -r.weight)


def ranked(member: Member, filters: Filters | None = None) -> QuerySet[ReportedPaper]:
    """The papers whose reviewers disagree most come first. Show them through `reports_on`."""
    filters = filters or Filters()
    papers = visibility.papers_for(member).select_related("venue")
    own = Disagreement.objects.filter(paper=OuterRef("pk"))
    if filters.venue is not None:
        papers = papers.filter(venue=filters.venue)
    if filters.upload is not None:
        papers = papers.filter(upload=filters.upload)
    for word in checked_text(filters.search).split()[:20]:
        quoted = Exists(own.filter(PRESENT, quoted__icontains=word))
        papers = papers.filter(Q(title__icontains=word) | Q(key__icontains=word) | quoted)
    if filters.status == "none":
        papers = papers.filter(~Exists(own.filter(PRESENT)), analysed_at__isnull=False)
    elif filters.picks_findings:
        papers = papers.filter(Exists(own.filter(_fitting(filters))))
    spread = F("score_spread").desc(nulls_last=True)
    if filters.order == "spread":
        return papers.order_by(spread, "-disagreement", "id")
    return papers.order_by("-disagreement", "waiting", spread, "id")


def reports_on(member: Member, papers: Iterable[ReportedPaper]) -> list[PaperReport]:
    """The reports on a page of `ranked`. Someone who also labels is no longer blind to them."""
    papers = list(papers)
    own: dict[int, list[Disagreement]] = {paper.pk: [] for paper in papers}
    rows = Disagreement.objects.filter(paper__in=list(own)).select_related("judged_by")
    for row in rows.order_by("number", "id"):
        own[row.paper_id].append(row)
    blindness.note_seen(member, papers, (row for each in own.values() for row in each))
    return [_report(paper, own[paper.pk]) for paper in papers]


def report_on(member: Member, paper_id: int) -> PaperReport:
    """One paper's report. `stored.paper_from(paper.record)` gives the reviews that it is on."""
    return reports_on(member, [visibility.find_paper(member, paper_id)])[0]


def leading(reports: Sequence[PaperReport], filters: Filters) -> list[Disagreement | None]:
    """What to quote of each: the weightiest disagreement that fits, or else that stands."""
    fitting: set[int] = set()
    if filters.picks_findings:
        rows = Disagreement.objects.filter(paper__in=[each.paper.pk for each in reports])
        fitting.update(rows.filter(_fitting(filters)).values_list("pk", flat=True))
    return [
        max(
            [row for row in each.disagreements if row.pk in fitting] or each.standing,
            key=lambda row: row.weight,
            default=None,
        )
        for each in reports
    ]


def following(member: Member, paper_id: int, filters: Filters) -> int | None:
    """The next paper down the table, or its first if this one no longer fits the filters."""
    ids = list(ranked(member, filters).values_list("pk", flat=True))
    later = ids[ids.index(paper_id) + 1 :] if paper_id in ids else ids
    return next(iter(later), None)


def disputed(member: Member, venue: int | None = None) -> tuple[int, int]:
    """How many analysed papers have an open disagreement, and how many are analysed."""
    papers = ranked(member, Filters(venue=venue)).filter(analysed_at__isnull=False)
    return papers.filter(disagreement__gt=0).count(), papers.count()


def open_by_aspect(member: Member, venue: int | None = None) -> dict[str, int]:
    """How many papers have an open disagreement on each aspect, the commonest first."""
    papers = ranked(member, Filters(venue=venue)).order_by().values("pk")
    rows = Disagreement.objects.filter(STANDING, paper__in=papers).values_list("aspect")
    counted = rows.annotate(papers=Count("paper", distinct=True))
    return dict(counted.order_by("-papers", "aspect"))


def _fitting(filters: Filters) -> Q:
    fits = _STATUSES[filters.status or "open"][1]
    if filters.aspect:
        fits &= Q(aspect=filters.aspect)
    if filters.severity:
        fits &= Q(severity__in=SEVERITIES[SEVERITIES.index(filters.severity) :])
    return fits


def _report(paper: ReportedPaper, rows: list[Disagreement]) -> PaperReport:
    present = [row for row in rows if row.change != Disagreement.Change.GONE]
    gone = [row for row in rows if row.change == Disagreement.Change.GONE]
    report = stored.report_from(paper, present) if paper.analysed_at else None
    return PaperReport(paper, report, present, gone)
