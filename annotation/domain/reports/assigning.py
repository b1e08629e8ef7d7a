"""Who sees which reports: limits, assignments and conflicts of interest."""

import re
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Q, QuerySet

from annotation.domain import access, audit, bars, members
from annotation.domain.batches import in_batches
from annotation.domain.errors import NotFoundError, RuleError
from annotation.domain.reports import submitting, visibility
from annotation.models import Member, Role
from annotation.models.reports import Assignment, LimitedEditor, ReportBar, ReportedPaper
from corpus.values import clean

MOST_IDS = 10_000
_NAMED = 5


def ids_in(
    admin: Member, lines: Iterable[str], *, may_arrive: bool = False
) -> tuple[list[str], list[str]]:
    """The ids that an admin typed, and those of them that no paper has yet.

    An id may hold commas or spaces, so a line is split at them only if that gives a known id.
    Where ids `may_arrive` later, a line of unknown ones between commas is read both ways.
    """
    access.require(admin, Role.ADMIN)
    known = {
        *visibility.papers_for(admin).values_list("key", flat=True),
        *access.papers_for(admin).values_list("key", flat=True),
    }
    ids: list[str] = []
    for line in map(str.strip, lines):
        parts, words = re.split(r"\s*[,;]\s*", line), re.split(r"[\s,;]+", line)
        if line in known:
            ids.append(line)
        elif known.intersection(parts):
            ids += parts
        # "Paper 12" is no list, even if the study has a paper 12.
        elif known.issuperset(words):
            ids += words
        elif may_arrive:
            ids += parts if len(line) > submitting.KEY_LENGTH else [*parts, line]
        else:
            ids.append(line)
    ids = _checked_keys(ids)
    return ids, [key for key in ids if key not in known]


def named(keys: Sequence[str]) -> str:
    more = f" and {len(keys) - _NAMED:,} more" if len(keys) > _NAMED else ""
    return ", ".join(keys[:_NAMED]) + more


def editors(admin: Member) -> QuerySet[Member]:
    """Everyone who can open reports."""
    access.require(admin, Role.ADMIN)
    readers = admin.study.members.filter(Q(is_editor=True) | Q(is_admin=True), active=True)
    return readers.order_by("is_admin", "name")


def find_editor(admin: Member, member_id: int) -> Member:
    editor = editors(admin).filter(pk=member_id).first()
    if editor is None:
        raise NotFoundError("There is no such editor in this study.")
    return editor


@transaction.atomic
def set_limited(admin: Member, member_id: int, *, limited: bool) -> None:
    """A limited editor sees the papers assigned to them, and those that they add from then on."""
    editor = find_editor(admin, member_id)
    if limited and editor.is_admin:
        raise RuleError("An admin cannot be limited. Take the role of admin away first.")
    if limited:
        changed = LimitedEditor.objects.get_or_create(member=editor)[1]
    else:
        changed = bool(LimitedEditor.objects.filter(member=editor).delete()[0])
    if changed:
        audit.record(admin, "limited an editor" if limited else "lifted a limit", editor.name)


def assigned(admin: Member, member_id: int) -> QuerySet[ReportedPaper]:
    papers = visibility.papers_for(admin).filter(assignments__member=find_editor(admin, member_id))
    return papers.order_by("key")


@transaction.atomic
def assign(admin: Member, member_id: int, venue_id: int, keys: Iterable[str]) -> None:
    """Make these papers the editor's only ones in the venue. Assigning any limits the editor."""
    editor, venue = find_editor(admin, member_id), visibility.find_venue(admin, venue_id)
    papers = visibility.papers_for(admin).filter(venue=venue)
    known, wanted = dict(papers.values_list("key", "pk")), _checked_keys(keys)
    if unknown := [key for key in wanted if key not in known]:
        raise RuleError(f"{venue.name} has no paper {named(unknown)}.")
    if wanted:
        set_limited(admin, member_id, limited=True)
    editor.assignments.filter(paper__in=papers).delete()
    rows = [Assignment(member=editor, paper_id=known[key]) for key in wanted]
    Assignment.objects.bulk_create(rows, ignore_conflicts=True)
    audit.record(admin, "assigned papers", f"{editor.name}: {len(wanted):,} in {venue.name}")


def conflicts(admin: Member, member_id: int) -> QuerySet[ReportBar]:
    return find_editor(admin, member_id).report_bars.select_related("set_by").order_by("key")


@transaction.atomic
def bar(admin: Member, member_id: int, keys: Iterable[str], *, reason: str = "") -> None:
    """The ids hold in every venue, and need not have been uploaded yet."""
    editor = find_editor(admin, member_id)
    if not (wanted := _checked_keys(keys)):
        raise RuleError("Give the id of at least one paper.")
    bars.declare(editor, wanted, by=admin, reason=reason)


@transaction.atomic
def unbar(admin: Member, member_id: int, bar_id: int) -> None:
    editor = members.find(admin, member_id)
    if found := editor.report_bars.filter(pk=bar_id).first():
        bars.lift(editor, found.key)
        audit.record(admin, "lifted a bar", f"{editor.name}: reports on paper {found.key}")


@transaction.atomic
def step_back(member: Member, paper_id: int, *, reason: str = "") -> None:
    """Declare a conflict of one's own. Only an admin can undo it."""
    bars.declare(member, [visibility.find_paper(member, paper_id).key], by=member, reason=reason)


@transaction.atomic
def carry_over(admin: Member, papers: QuerySet[ReportedPaper]) -> None:
    """Bar people from these papers' existing copies. A new copy gets its bars as it is merged."""
    access.lock_study(admin.study)
    uploaded_as = dict(papers.exclude(study_key="").values_list("study_key", "key"))
    copies = list(admin.study.papers.filter(key__in=papers.values("study_key")).only("key"))
    for copy in copies:
        copy.extra = {bars.UPLOADED_AS: uploaded_as.get(copy.key)}
    for batch in in_batches(copies, 500):
        bars.inherit(admin.study, batch)


def _checked_keys(keys: Iterable[str]) -> list[str]:
    wanted = list(dict.fromkeys(filter(None, (clean(key).strip() for key in keys))))
    if len(wanted) > MOST_IDS or any(len(key) > submitting.KEY_LENGTH for key in wanted):
        raise RuleError(
            f"Give at most {MOST_IDS:,} ids, of at most {submitting.KEY_LENGTH} characters each."
        )
    return wanted
