"""Storing a paper's report, so that the disagreements that remain keep their rows and marks."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict

from django.utils import timezone

from annotation.domain.reports import marking, stored
from annotation.domain.reports.stored import Json
from annotation.models.reports import Disagreement, ReportedPaper
from modeling.report import Finding, Report

# The share of their words that two comments have in common if one rewords the other.
_REWORDED = 0.5
_Group = Sequence[Json]
_Change = Disagreement.Change


def keep(paper: ReportedPaper, report: Report) -> None:
    """Make the report on a locked paper's `arrived` reviews the one that editors see."""
    is_revision, now = paper.analysed_at is not None, timezone.now()
    groups = [group for group in report.groups if group[0].flagged]
    rows = list(paper.disagreements.order_by("number", "id"))
    matches = _match([list(map(asdict, group)) for group in groups], rows)
    for index, group in enumerate(groups):
        row = matches.get(index) or Disagreement(paper=paper)
        _fill(row, group, number=index + 1, is_revision=is_revision)
    remaining = [row.pk for row in matches.values()]
    lost = [row.pk for row in rows if row.pk not in remaining]
    # What went in an earlier revision is no news, but its marks are kept in case it comes back.
    paper.disagreements.filter(pk__in=lost, change=_Change.GONE, verdict="", stage="").delete()
    paper.disagreements.filter(pk__in=lost).update(change=_Change.GONE, before={})

    paper.earlier, paper.record, paper.arrived = paper.record, paper.arrived, {}
    paper.outline = report.to_json() | {"contradictions": []}
    paper.score_spread, paper.waiting, paper.failed = report.score_spread, False, False
    paper.analysed_at, paper.revised_at = now, now if is_revision else None
    paper.save()
    marking.rank(paper)


def _fill(row: Disagreement, group: list[Finding], *, number: int, is_revision: bool) -> None:
    findings = [asdict(finding) | {"group": number} for finding in group]
    if row.pk is None or row.change == _Change.GONE:
        row.change, row.before = _Change.NEW if is_revision else "", {}
    elif _keys(findings) == _keys(row.findings):
        row.change, row.before = "", {}
    else:
        same_lead = _keys(findings[:1]) == _keys(row.findings[:1])
        row.change, row.before = _Change.CHANGED, {} if same_lead else row.findings[0]
    row.number, row.findings = number, findings
    row.aspect, row.severity = group[0].aspect, group[0].severity
    row.weight = Report("", tuple(group)).disagreement
    row.quoted = "\n".join(dict.fromkeys(c.text for f in group for c in (f.first, f.second)))
    row.save()


def _match(groups: Sequence[_Group], rows: Sequence[Disagreement]) -> dict[int, Disagreement]:
    """Which stored row each group continues, one to one, by the surest sign first."""
    signs: list[Callable[[_Group, _Group], bool]] = [
        lambda new, old: _keys(new[:1]) == _keys(old[:1]),
        lambda new, old: _keys(old[:1]) <= _keys(new),
        lambda new, old: bool(_keys(new) & _keys(old)),
        lambda new, old: any(_rewords(finding, old[0]) for finding in new),
    ]
    matches: dict[int, Disagreement] = {}
    for sign in signs:
        for index, group in enumerate(groups):
            free = (row for row in rows if row not in matches.values())
            if index not in matches and (
                found := next((row for row in free if sign(group, row.findings)), None)
            ):
                matches[index] = found
    return matches


def _keys(findings: _Group) -> set[str]:
    return {stored.finding_key(finding) for finding in findings}


def _rewords(new: Json, old: Json) -> bool:
    def is_alike(one: Json, other: Json) -> bool:
        a, b = (set(re.findall(r"\w+", comment["text"].lower())) for comment in (one, other))
        return one["sentiment"] == other["sentiment"] and len(a & b) >= _REWORDED * len(a | b)

    return new["aspect"] == old["aspect"] and any(
        is_alike(new["first"], old[one]) and is_alike(new["second"], old[other])
        for one, other in (("first", "second"), ("second", "first"))
    )
