"""Reports as the text of a file, in each format."""

import json
from collections.abc import Iterable, Iterator

from corpus.records import Paper
from corpus.writing import write_csv
from modeling.report._display import harmless
from modeling.report._html import write_html
from modeling.report._records import Report
from modeling.report._text import write_text
from modeling.report._wording import ADVICE

FORMATS = ("text", "jsonl", "html", "csv")
_FINDING_COLUMNS = (
    "group",
    "aspect",
    "probability",
    "severity",
    "flagged",
    *(
        f"{side}_{name}"
        for side in ("first", "second")
        for name in ("review", "start", "end", "text")
    ),
)
_COLUMNS = (
    "paper_id",
    "title",
    "disagreement",
    "score_spread",
    *_FINDING_COLUMNS,
    "statements",
    "advice",
)


def render(reports: Iterable[Report], papers: Iterable[Paper], *, format: str) -> Iterator[str]:
    """Yield a report file's text. `papers` are those that the reports are on, in the same order.

    JSONL and CSV keep that order, and come as the reports do. Text and HTML rank the papers.
    """
    if format == "jsonl":
        # In ASCII, no character of a review can end the line or command a terminal.
        return (json.dumps(report.to_json()) + "\n" for report in reports)
    if format == "csv":
        return write_csv((row for report in reports for row in _rows(report)), columns=_COLUMNS)
    if format == "text":
        return write_text(list(reports))
    if format == "html":
        return write_html(list(zip(reports, papers, strict=True)))
    raise ValueError(f"A report is written as {', '.join(FORMATS)}, not as {format}.")


def _rows(report: Report) -> Iterator[list[object]]:
    """A paper with no finding keeps one row, so that it is not taken for one that was skipped."""
    findings: list[list[object]] = [
        [f.group, f.aspect, f.probability, f.severity, "yes" if f.flagged else "no"]
        + [value for c in (f.first, f.second) for value in (c.review, c.start, c.end, c.text)]
        for f in report.contradictions
    ]
    paper = [report.id, report.title, report.disagreement, report.score_spread]
    for finding in findings or [[None] * len(_FINDING_COLUMNS)]:
        row = [*paper, *finding, " ".join(report.statements), ADVICE]
        yield [harmless(cell) if isinstance(cell, str) else cell for cell in row]
