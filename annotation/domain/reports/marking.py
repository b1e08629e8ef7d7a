"""What editors say of a disagreement. Marks are shared by all who see the paper."""

from django.db import transaction
from django.db.models import Sum

from annotation.domain import audit
from annotation.domain.errors import NotFoundError, RuleError
from annotation.domain.learning import schedule
from annotation.domain.reports import stored, teaching, triage, visibility
from annotation.models import Member
from annotation.models.reports import Disagreement, ReportedPaper


@transaction.atomic
def mark(
    member: Member,
    disagreement_id: int,
    *,
    verdict: str | None = None,
    stage: str | None = None,
    seen: str = "",
) -> Disagreement:
    """Set a verdict (confirmed, dismissed) or a stage (discussed, resolved). "" takes one back.

    `seen` is the `finding_key` of the comments that the editor has before them, if it is known.
    With it, a verdict that is given again moves to those comments.
    """
    papers = visibility.papers_for(member).filter(disagreements=disagreement_id)
    paper = papers.select_for_update(no_key=True, of=["self"]).first()
    if paper is None:
        raise NotFoundError("There is no such finding.")
    _check("verdict", verdict, Disagreement.Verdict.values)
    _check("stage", stage, Disagreement.Stage.values)
    if verdict is None and stage is None:
        raise RuleError("Give a verdict or a stage.")
    row = paper.disagreements.get(pk=disagreement_id)
    if row.change == Disagreement.Change.GONE:
        raise RuleError("The reviews were revised, and this finding is gone.")
    if seen and seen != stored.finding_key(row.findings[0]):
        raise RuleError("The reviews were revised, and this finding now quotes other comments.")
    is_restated = bool(seen and verdict and row.judged) and stored.finding_key(row.judged) != seen
    if verdict is not None and (verdict != row.verdict or is_restated):
        row.verdict = verdict
        row.judged, row.judged_by = (row.findings[0], member) if verdict else ({}, None)
        audit.record(member, "judged a finding", f"finding {row.pk}: {verdict or 'taken back'}")
    if stage is not None:
        row.stage = stage
    row.save()
    rank(paper)
    if verdict and teaching.has_consent(member.study):
        schedule.train_if_due(member.study)
    return row


def rank(paper: ReportedPaper) -> None:
    """Bring a locked paper's place in the table up to date with its disagreements."""
    total = paper.disagreements.filter(triage.STANDING).aggregate(total=Sum("weight"))["total"]
    paper.disagreement = round(total or 0, 2)
    paper.save(update_fields=["disagreement"])


def _check(name: str, value: str | None, known: list[str]) -> None:
    if value and value not in known:
        raise RuleError(f"The {name} must be {' or '.join(known)}, or empty to take it back.")
