"""Reading the audit log. An entry about a pair may name its labels, so blindness applies."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from annotation.domain import access, audit
from annotation.models import AuditEntry, Member, Role
from corpus.writing import write_csv

COMMAND_LINE = "Command line"
_BARRED = "Withheld: you are barred from this paper."
_UNSEEN = "Withheld until you open the pair, since you label in this study."
_BATCH = 500


@dataclass(frozen=True)
class Line:
    """An entry as one reader may see it."""

    at: datetime
    person: str
    action: str
    detail: str
    pair_id: int | None
    withheld: bool


def entries(
    member: Member, *, person: int | None = None, command_line: bool = False, action: str = ""
) -> QuerySet[AuditEntry]:
    """The matching entries, latest first. Show them only through `lines`."""
    access.require(member, Role.ADMIN)
    found = member.study.audit_entries.select_related("member").order_by("-id")
    if person or command_line:
        found = found.filter(member=person)
    return found.filter(action=action) if action else found


def actions(member: Member) -> list[str]:
    return sorted(entries(member).order_by().values_list("action", flat=True).distinct())


def lines(member: Member, found: Iterable[AuditEntry]) -> list[Line]:
    """Someone who labels keeps their blindness. To any other admin, the pairs are revealed."""
    access.require(member, Role.ADMIN)
    found = list(found)
    pairs = access.pairs_for(member).filter(pk__in={entry.pair_id for entry in found}).only("pk")
    allowed = seen = {pair.pk for pair in pairs}
    if member.is_annotator or member.is_expert:
        seen = set(member.reveals.filter(pair__in=allowed).values_list("pair", flat=True))
    else:
        access.reveal(member, pairs)
    return [_line(member, entry, allowed=allowed, seen=seen) for entry in found]


def as_csv(member: Member, found: QuerySet[AuditEntry]) -> Iterator[str]:
    access.require(member, Role.ADMIN)
    audit.record(member, "exported", "the audit log")
    rows = (
        (line.at.isoformat(timespec="seconds"), line.person, line.action, line.detail, line.pair_id)
        for line in _in_batches(member, found)
    )
    return write_csv(rows, columns=("time", "person", "action", "detail", "pair"))


def _in_batches(member: Member, found: QuerySet[AuditEntry]) -> Iterator[Line]:
    batch = list(found[:_BATCH])
    while batch:
        yield from lines(member, batch)
        batch = list(found.filter(pk__lt=batch[-1].pk)[:_BATCH])


def _line(reader: Member, entry: AuditEntry, *, allowed: set[int], seen: set[int]) -> Line:
    pair_id, note = entry.pair_id, ""
    if pair_id and pair_id not in allowed:
        pair_id, note = None, _BARRED
    elif pair_id and pair_id not in seen and entry.member_id != reader.pk:
        note = _UNSEEN
    person = entry.member.name if entry.member else COMMAND_LINE
    return Line(entry.created_at, person, entry.action, note or entry.detail, pair_id, bool(note))
