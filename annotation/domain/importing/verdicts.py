"""Merging imported votes and final labels. Work done in the study outranks a file."""

from collections.abc import Collection
from typing import NamedTuple

from annotation.domain import settling
from annotation.domain.importing.draft import Draft, PairDraft
from annotation.models import Decision, Label, Pair, Provenance, Value
from corpus import records

_FROM_VOTES = (Provenance.AGREED, Provenance.SINGLE)
_STRATEGY_LENGTH = 16
# Django works `values` out anew each time.
_STATES, _PROVENANCES, _VALUES = Pair.State.values, Provenance.values, Value.values


class _Ruling(NamedTuple):
    value: str
    severity: str
    reason: str


def merge_verdict(draft: Draft, pair: PairDraft, row: records.Pair, *, gold: bool) -> None:
    """The columns that `export` writes are understood, and the others are kept."""
    extra = dict(row.extra)
    severity = row.severity if row.label == Value.C else ""
    if row.label and row.annotator:
        _merge_vote(draft, pair, row, severity, extra)
        return
    state = _take(extra, "pair_state", _STATES)
    stated = _take(extra, "provenance", _PROVENANCES)
    value = row.label or (Decision.Outcome.EXCLUDED if state == Pair.State.EXCLUDED else "")
    if value:
        ruling = _Ruling(value, severity, extra.pop("explanation", ""))
        is_final = value in (Value.C, Value.N)
        _merge_final(
            draft, pair, ruling, (stated or "") if is_final else "", as_gold=gold and is_final
        )
    else:
        _take(extra, "explanation", ())
    if extra:
        # An empty cell keeps its column in the exports, but wipes out no earlier value.
        filled = {name: cell for name, cell in extra.items() if cell}
        draft.change(pair.row, extra=extra | pair.row.extra | filled)


def resettle(draft: Draft, pair: PairDraft) -> None:
    votes = [label for label in pair.labels if label.current and label.counted and not label.voided]
    settling.derive(pair.row, votes, pair.standing, now=draft.now)
    draft.touch(pair.row)


def _merge_vote(
    draft: Draft,
    pair: PairDraft,
    row: records.Pair,
    severity: str,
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
    # What the person said before they saw others' labels, which is what kappa is measured on.
    blind_label = _take(extra, "blind_label", _VALUES)
    is_strategy = len(extra.get("served_by", "")) <= _STRATEGY_LENGTH
    common = {
        "study": draft.study,
        "pair": pair.row,
        "member": member,
        "source": Label.Source.IMPORTED,
        "created_at": draft.now,
        "strategy": extra.pop("served_by", "") if is_strategy else "",
    }
    if blind_label and blind_label != row.label and not own:
        pair.labels.append(draft.add(Label, value=blind_label, current=False, **common))
    blind = blind_label in (None, row.label) and not any(label.blind for label in own)
    basis = extra.pop("basis", "")
    label = draft.add(
        Label, value=row.label, severity=severity, basis=basis, blind=blind, extra=extra, **common
    )
    pair.labels.append(label)
    draft.counts["votes"] += 1
    resettle(draft, pair)


def _merge_final(
    draft: Draft, pair: PairDraft, ruling: _Ruling, stated: str, *, as_gold: bool
) -> None:
    """`stated` is the provenance that the file gives, if any."""
    row = pair.row
    standing = pair.standing
    # An export that comes back must not turn agreed labels into imported ones.
    said = (standing.value, standing.severity) if standing else (row.label, row.severity)
    same = said[0] == ruling.value and ruling.severity in ("", said[1])
    outranks_votes = standing is None and bool(ruling.reason or stated not in ("", *_FROM_VOTES))
    if same and (row.gold or not as_gold) and not outranks_votes:
        return
    if standing and (standing.member_id or (row.gold and not as_gold)):
        if not (as_gold and standing.value == ruling.value):
            draft.counts["kept"] += 1
            return
        ruling = ruling._replace(reason=ruling.reason or standing.reason)
    if standing:
        draft.change(standing, current=False)
    provenance = Provenance.GOLD if as_gold else stated or Provenance.IMPORTED
    decision = draft.add(
        Decision, pair=row, provenance=provenance, created_at=draft.now, **ruling._asdict()
    )
    pair.decisions.append(decision)
    draft.counts["final labels"] += 1
    resettle(draft, pair)


def _take(extra: dict[str, str], name: str, known: Collection[str]) -> str | None:
    """Remove and return a cell. One that means something else is kept under another name."""
    cell = extra.pop(name, None)
    if cell and cell not in known:
        extra[f"source_{name}"] = cell
        return None
    return cell
