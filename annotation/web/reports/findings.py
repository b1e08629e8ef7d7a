"""A stored disagreement, as the pages show it."""

from dataclasses import dataclass

from annotation.domain.reports import stored
from annotation.models.reports import Disagreement
from modeling.report import Comment, Finding, fold, neutral_note, percent


@dataclass(frozen=True)
class Shown:
    """`lead` is its likeliest pair of comments, and `before` the one that led until a revision."""

    row: Disagreement
    lead: Finding
    others: tuple[Comment, ...]
    before: Finding | None

    @classmethod
    def of(cls, row: Disagreement) -> "Shown":
        folded = fold(stored.findings_from(row.findings))
        before = stored.findings_from([row.before])[0] if row.before else None
        return cls(row, folded.finding, folded.others, before)

    @property
    def likelihood(self) -> str:
        return percent(self.lead.probability)

    @property
    def note(self) -> str:
        return neutral_note(self.lead)

    @property
    def key(self) -> str:
        return stored.finding_key(self.row.findings[0])

    @property
    def was_judged_on_others(self) -> bool:
        """Whether the verdict was given on comments that a revision has since replaced."""
        judged = self.row.judged
        return bool(judged) and stored.finding_key(judged) != self.key
