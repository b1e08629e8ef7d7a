"""Reports for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from modeling.report._display import (
    Folded,
    count,
    flagged_groups,
    fold,
    one_line,
    overview,
    percent,
    triage,
)
from modeling.report._records import Comment, Report
from modeling.report._wording import ADVICE, aspect_name, review_name

_WIDTH = 100
_MOST_ID = 24
_VERBS = {"positive": "praises", "negative": "criticises"}


def write_text(reports: Sequence[Report]) -> Iterator[str]:
    ranked = triage(reports)
    lines = [_wrap(ADVICE), "", overview(ranked)]
    if len(ranked) > 1:
        lines += ["", *_table(ranked)]
    for report in ranked:
        lines += ["", "", *_paper(report)]
    return (line + "\n" for line in lines)


def _table(reports: Sequence[Report]) -> Iterator[str]:
    rows = [["Paper", "Disagreement", "Findings", "Scores", "About"]]
    rows += [
        [
            one_line(report.id),
            f"{report.disagreement:.1f}",
            str(flagged_groups(report)),
            _scores(report),
            ", ".join(map(aspect_name, report.aspects)) or _why_empty(report),
        ]
        for report in reports
    ]
    names, _, _, scores, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, disagreement, findings, given, about in rows:
        cells = [name.ljust(min(names, _MOST_ID)), disagreement.rjust(12), findings.rjust(8)]
        if any(report.scores for report in reports):
            cells.append(given.ljust(scores))
        yield "  ".join([*cells, about])


def _why_empty(report: Report) -> str:
    return "none found" if report.is_compared else "not compared"


def _paper(report: Report) -> Iterator[str]:
    heading = _wrap(f"{report.id}: {report.title}" if report.title else report.id)
    yield heading
    yield "=" * max(map(len, heading.split("\n")))
    scores = f"; scores {_scores(report)}" if report.scores else ""
    yield f"{count(len(report.reviews), 'review')}{scores}."
    yield from map(_wrap, report.statements)
    for group in report.groups:
        yield ""
        yield from _finding(fold(group))


def _finding(folded: Folded) -> Iterator[str]:
    finding = folded.finding
    below = "" if finding.flagged else ", below the threshold"
    yield (
        f"{finding.group}. {aspect_name(finding.aspect).capitalize()}: "
        f"{percent(finding.probability)} likely, {finding.severity} severity{below}"
    )
    yield from map(_quotation, (finding.first, finding.second))
    if folded.others:
        reviews = sorted({comment.review for comment in folded.others})
        places = ", ".join(map(review_name, reviews))
        yield _wrap(f"Also {count(len(folded.others), 'similar comment')} ({places}).", "   ")


def _quotation(comment: Comment) -> str:
    verb = f" {_VERBS[comment.sentiment]}" if comment.sentiment in _VERBS else ""
    return _wrap(f"{review_name(comment.review)}{verb}: {comment.plain}", "   ", "      ")


def _scores(report: Report) -> str:
    return ", ".join(f"{score:g}" for score in report.scores)


def _wrap(text: str, first: str = "", later: str = "") -> str:
    return textwrap.fill(
        one_line(text),
        _WIDTH,
        initial_indent=first,
        subsequent_indent=later or first,
        break_on_hyphens=False,
    )
