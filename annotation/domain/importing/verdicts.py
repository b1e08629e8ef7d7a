"""Merging imported votes and final labels. Work done in the study outranks a file."""

from annotation.domain import settling
from annotation.domain.importing.draft import Draft, PairDraft
from annotation.models import Decision, Label, Provenance, Value
from corpus import records


def merge_verdict(draft: Draft, pair: PairDraft, row: records.Pair, *, gold: bool) -> None:
    """A vote's `basis` column and a final label's `explanation` are understood; others are kept."""
    extra = dict(row.extra)
    severity = row.severity if row.label == Value.C else ""
    if row.label and row.annotator:
        _merge_vote(draft, pair, row, severity, extra.pop("basis", ""), extra)
        return
    if row.label:
        provenance = Provenance.GOLD if gold and row.label != Value.CON else Provenance.IMPORTED
        _merge_final(draft, pair, row.label, severity, extra.pop("explanation", ""), provenance)
    draft.change(pair.row, extra=pair.row.extra | extra)


def resettle(draft: Draft, pair: PairDraft) -> None:
    votes = [label for label in pair.labels if label.current and label.counted and not label.voided]
    settling.derive(pair.row, votes, next((d for d in pair.decisions if d.current), None))
    draft.touch(pair.row)


def _merge_vote(
    draft: Draft,
    pair: PairDraft,
    row: records.Pair,
    severity: str,
    basis: str,
    extra: dict[str, str],
) -> None:
    member = draft.member(row.annotator)
    own = [
        label
        for label in pair.labels
        if (label.member_id == member.pk if label.pk else label.member is member)
    ]
    if own:
        latest = own[-1]
        if latest.value == row.label and severity in ("", latest.severity):
            return
        decided = any(decision.member_id for decision in pair.decisions)
        if latest.source != Label.Source.IMPORTED or latest.voided or decided:
            draft.counts["kept"] += 1
            return
        draft.change(latest, current=False, blind=False)
    label = Label(
        study=draft.study,
        pair=pair.row,
        member=member,
        value=row.label,
        severity=severity,
        basis=basis,
        source=Label.Source.IMPORTED,
        extra=extra,
    )
    pair.labels.append(draft.add(label))
    draft.counts["votes"] += 1
    resettle(draft, pair)


def _merge_final(
    draft: Draft, pair: PairDraft, value: str, severity: str, reason: str, provenance: Provenance
) -> None:
    row, as_gold = pair.row, provenance == Provenance.GOLD
    standing = pair.decisions[-1] if pair.decisions else None
    # An export that comes back must not turn agreed labels into imported ones.
    said = (standing.value, standing.severity) if standing else (row.label, row.severity)
    if said[0] == value and severity in ("", said[1]) and (row.gold or not as_gold):
        return
    if standing and (standing.member_id or (row.gold and not as_gold)):
        if not (as_gold and standing.value == value):
            draft.counts["kept"] += 1
            return
        reason = reason or standing.reason
    if standing:
        draft.change(standing, current=False)
    decision = Decision(
        pair=row, value=value, severity=severity, reason=reason, provenance=provenance
    )
    pair.decisions.append(draft.add(decision))
    draft.counts["final labels"] += 1
    resettle(draft, pair)
