"""Reports as a file, in the table's order and without the findings that editors dismissed."""

import json
from collections.abc import Iterator

from annotation.domain import audit
from annotation.domain.batches import in_batches
from annotation.domain.errors import RuleError
from annotation.domain.reports import stored, triage, visibility
from annotation.models import Member
from annotation.models.reports import Disagreement
from modeling.report import FORMATS, Report, render

MEDIA_TYPES = {
    "text": "text/plain",
    "jsonl": "application/jsonl",
    "html": "text/html",
    "csv": "text/csv",
}


def download(
    member: Member,
    *,
    format: str,
    filters: triage.Filters | None = None,
    paper_id: int | None = None,
) -> Iterator[str]:
    """The analysed papers that fit the filters, or one paper."""
    papers = triage.ranked(member, filters).filter(analysed_at__isnull=False)
    if format not in FORMATS:
        raise RuleError(f"The format must be one of {', '.join(FORMATS)}.")
    if paper_id is not None:
        papers = papers.filter(pk=visibility.find_paper(member, paper_id).pk)
    # Only the HTML file holds the reviews themselves.
    papers = papers.defer(None).defer("arrived", "earlier") if format == "html" else papers
    found = [each for batch in in_batches(papers, 500) for each in triage.reports_on(member, batch)]
    audit.record(member, "downloaded reports", format)
    if format == "jsonl":
        return map(_line, found)
    reviews = (stored.paper_from(each.paper.record) for each in found)
    return render(map(_report, found), reviews, format=format)


def _kept(found: triage.PaperReport) -> list[Disagreement]:
    return [row for row in found.disagreements if row.verdict != Disagreement.Verdict.DISMISSED]


def _report(found: triage.PaperReport) -> Report:
    return stored.report_from(found.paper, _kept(found))


def _line(found: triage.PaperReport) -> str:
    marks = [{"group": r.number, "verdict": r.verdict, "stage": r.stage} for r in _kept(found)]
    more = {"venue": found.paper.venue.name, "marks": marks}
    return json.dumps(_report(found).to_json() | more) + "\n"
