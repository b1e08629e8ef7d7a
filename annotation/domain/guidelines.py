"""The guidelines that annotators work by."""

import re
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from annotation.domain import access, audit, editing
from annotation.domain.answers import checked_text
from annotation.domain.errors import NotFoundError, RuleError
from annotation.models import Guidelines, Member, Role, Study
from annotation.models.pairs import ASPECT_NAMES
from annotation.models.prepared import Prepared, Slot

EDITORS = (Role.ADMIN, Role.EXPERT)
_LENGTH = 100_000


class ClashError(RuleError):
    """Someone else changed the same lines. `text` holds both edits, on top of version `base`."""

    def __init__(self, latest: Guidelines, text: str) -> None:
        super().__init__(
            f"{latest.author or 'Someone'} saved version {latest.version} while you were editing, "
            "and changed the same lines. Both texts are below, between markers. "
            "Keep what should stand, delete the markers, and save again."
        )
        self.text, self.base = text, latest.version


@dataclass(frozen=True)
class Change:
    """Versions in a row, oldest first, that together make one change to read."""

    versions: list[Guidelines]

    @property
    def latest(self) -> Guidelines:
        return self.versions[-1]

    def passages(self) -> list[editing.Passage]:
        before = find_version(self.latest.study, self.versions[0].version - 1)
        return editing.compare(before.text, self.latest.text)


def current(study: Study) -> Guidelines:
    return _latest(study)[0]


@Prepared
def _latest(study: Slot) -> QuerySet[Guidelines]:
    return Guidelines.objects.filter(study=study).order_by("-version")[:1]


def known_to(member: Member, shown_at: datetime) -> Guidelines:
    """The version on a page that was shown then, or a later one that the member has read since."""
    return _known(member.study_id, max(member.guidelines_seen, 1), shown_at)[0]


@Prepared
def _known(study: Slot, version: Slot, moment: Slot) -> QuerySet[Guidelines]:
    known = Q(version__lte=version) | Q(created_at__lte=moment)
    return Guidelines.objects.filter(known, study=study).order_by("-version")[:1]


def history(study: Study) -> QuerySet[Guidelines]:
    return study.guidelines.select_related("author").order_by("-version")


def find_version(study: Study, version: int) -> Guidelines:
    found = history(study).filter(version=version).first()
    if found is None:
        raise NotFoundError("The guidelines have no such version.")
    return found


@transaction.atomic
def save(member: Member, text: str, *, base: int, note: str) -> Guidelines:
    """Add a version. `base` is the one that was edited; what others saved since is merged in."""
    access.require(member, *EDITORS)
    text, note = _checked(text), checked_text(note)
    if not note:
        raise RuleError("Say in the note what you changed. Annotators read it.")
    study = access.lock_study(member.study)
    latest = current(study)
    if base != latest.version:
        text = editing.merge(find_version(study, base).text, yours=text, theirs=latest.text)
        if editing.has_markers(text):
            raise ClashError(latest, text)
    if text.strip() == latest.text.strip():
        raise RuleError(f"Version {latest.version} already has this text.")
    saved = study.guidelines.create(version=latest.version + 1, text=text, note=note, author=member)
    audit.record(member, "changed the guidelines", f"version {saved.version}")
    if base == latest.version:
        acknowledge(member, saved.version)
    return saved


def unseen_change(member: Member) -> Change | None:
    """What has changed since the member joined or last acknowledged a version."""
    versions = _newer(member.study_id, max(member.guidelines_seen, 1), member.joined_at)
    return Change(versions) if versions else None


@Prepared
def _newer(study: Slot, version: Slot, moment: Slot) -> QuerySet[Guidelines]:
    newer = Guidelines.objects.filter(study=study, version__gt=version, created_at__gt=moment)
    return newer.select_related("author").order_by("version")


def acknowledge(member: Member, version: int) -> None:
    """Note the version that was read, so that one saved while they read is still shown."""
    access.require(member, *Role)
    find_version(member.study, version)
    Member.objects.filter(pk=member.pk, guidelines_seen__lt=version).update(guidelines_seen=version)
    member.guidelines_seen = max(member.guidelines_seen, version)


def for_aspect(text: str, aspect: str) -> str:
    """The guidelines with one aspect's section first, and the other aspects' left out."""
    aspects = {f"## {name}".lower(): key for key, name in ASPECT_NAMES.items()}
    own, general = [], []
    for section in re.split(r"^(?=## )", text, flags=re.MULTILINE):
        about = aspects.get(section.partition("\n")[0].strip().lower())
        if about == aspect:
            own.append(section)
        elif about is None:
            general.append(section)
    return "\n".join(own + general)


def _checked(text: str) -> str:
    """The text as it is stored: with plain line ends, whatever the browser sent."""
    text = text.replace("\0", "").encode(errors="replace").decode()
    text = "\n".join(text.splitlines()).strip()
    if not 0 < len(text) <= _LENGTH:
        raise RuleError(f"The guidelines must have from 1 to {_LENGTH:,} characters.")
    if editing.has_markers(text):
        raise RuleError(
            "The text still has the markers of a clash. Keep one text, and delete them."
        )
    return text + "\n"
