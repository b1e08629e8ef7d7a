"""What a person says of a pair."""

from collections.abc import Collection
from dataclasses import dataclass

from annotation.domain.errors import RuleError
from annotation.models import Decision, Severity, Value

REASON_LENGTH = 2000
# What an expert may answer.
OUTCOMES = (Decision.Outcome.C, Decision.Outcome.N, Decision.Outcome.EXCLUDED)


@dataclass(frozen=True)
class Answer:
    """A label or a decision. `reason` is an annotator's basis or an expert's explanation."""

    value: str
    severity: str = ""
    reason: str = ""

    def checked(self, values: Collection[str] = tuple(Value.values)) -> "Answer":
        """The answer as it is stored: only a C has a severity."""
        if self.value not in values:
            raise RuleError(f"The answer must be one of: {', '.join(values)}.")
        if self.severity not in ("", *Severity.values):
            raise RuleError(f"The severity must be one of: {', '.join(Severity.values)}.")
        severity = self.severity if self.value == Value.C else ""
        return Answer(self.value, severity, checked_text(self.reason))


def checked_text(text: str) -> str:
    """A person's short note, without what PostgreSQL cannot store."""
    text = text.replace("\0", "").encode(errors="replace").decode().strip()
    if len(text) > REASON_LENGTH:
        raise RuleError(f"That note has {len(text):,} characters; the most is {REASON_LENGTH:,}.")
    return text
