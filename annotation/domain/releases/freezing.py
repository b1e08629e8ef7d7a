"""Freezing a release from one snapshot. It is a hidden draft until one last write publishes it."""

import hashlib
import re
import tempfile
import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import timedelta

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone

from annotation.domain import access, audit, exporting, jobs, working
from annotation.domain.batches import in_batches, short_write
from annotation.domain.contents import Contents
from annotation.domain.errors import RuleError
from annotation.domain.importing import merging, pipeline
from annotation.domain.importing.pipeline import Progress
from annotation.domain.releases import card, packing
from annotation.domain.snapshots import snapshot
from annotation.models import Job, Member, Pair, Role, Study
from annotation.models.releases import Release, ReleasedLabel

# The name is a folder's name on the machines of those who unpack the release.
_NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,62}[A-Za-z0-9])?")
_ABANDONED_AFTER = timedelta(hours=12)
_ROWS_PER_WRITE = 2000

Write = Callable[[], AbstractContextManager[object]]


@transaction.atomic
def request(member: Member, name: str) -> Job:
    """Ask the worker for a release. It holds the study as it stands when the job starts."""
    access.require(member, Role.ADMIN)
    name = _checked(member.study, name)
    running = member.study.jobs.filter(kind="release", subject=name, state=Job.State.RUNNING)
    return running.first() or jobs.request(member.study, "release", subject=name, by=member)


def freeze(run: working.Run) -> str:
    name = run.job.subject
    earlier = run.study.releases.filter(name=name, created_at__gte=run.job.created_at)
    if run.is_repeat and (done := earlier.filter(frozen=True).first()):
        return describe(done)
    pipeline.finish_all()
    return describe(_freeze(run.job.requested_by or run.study, name, run.report, run.write))


def freeze_now(study: Study, name: str, progress: Progress = lambda *step: None) -> Release:
    """Freeze in this process, for the command line."""
    return _freeze(study, name, progress, transaction.atomic)


def describe(release: Release) -> str:
    labels = merging.counted(sum(release.manifest["figures"]["labels"].values()), "final labels")
    return " ".join([f"Froze {release.name}, with {labels}.", *release.manifest["notes"]])


def sweep() -> None:
    """Delete the drafts that killed processes left."""
    old = timezone.now() - _ABANDONED_AFTER
    for draft in Release.objects.filter(frozen=False, created_at__lt=old):
        _discard(draft)


def _checked(study: Study, name: str) -> str:
    name = name.strip()
    if not _NAME.fullmatch(name):
        raise RuleError(
            "A release's name is up to 64 letters, digits, dots, dashes and underscores, "
            "and starts and ends with a letter or a digit, such as v1.0."
        )
    if study.releases.filter(frozen=True, name__iexact=name).exists():
        raise RuleError(f"There is already a release called {name}, and a release never changes.")
    if not study.pairs.filter(state=Pair.State.SETTLED).exists():
        raise RuleError("No pair has a final label yet, so there is nothing to release.")
    return name


def _freeze(by: Member | Study, name: str, progress: Progress, write: Write) -> Release:
    study, member = (by.study, by) if isinstance(by, Member) else (by, None)
    sweep()
    draft = Release.objects.create(
        study=study,
        member=member,
        name=_checked(study, name),
        stored=f"releases/{uuid.uuid4().hex}.zip",
    )
    try:
        _fill(draft, progress)
        with write():
            access.lock_study(study)
            _checked(study, draft.name)
            draft.frozen = True
            draft.save(force_update=True)
            audit.record(by, "froze a release", f"{draft.name}, SHA-256 {draft.sha256}")
    except BaseException as error:
        _discard(draft)
        if isinstance(error, OSError):
            raise RuleError(f"The release could not be stored: {error.strerror}.") from error
        raise
    return draft


def _fill(draft: Release, progress: Progress) -> None:
    with tempfile.TemporaryFile() as file:
        with snapshot() as using:
            exporting.require_no_import(draft.study, using=using)
            held = Contents(draft.study, using)
            draft.last_paper = held.papers().aggregate(last=Max("pk"))["last"]
            draft.manifest = packing.pack(held, draft, file, progress)
            _record_labels(draft, held)
        draft.card, draft.size = card.body(draft.manifest), file.seek(0, 2)
        file.seek(0)
        draft.sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        file.seek(0)
        draft.stored = default_storage.save(draft.stored, File(file))


def _record_labels(draft: Release, held: Contents) -> None:
    rows = held.settled().values("label", "severity", "provenance", pair_id=F("id")).iterator()
    for batch in in_batches(rows, _ROWS_PER_WRITE):
        labels = [ReleasedLabel(release=draft, **row) for row in batch]
        with short_write():
            ReleasedLabel.objects.bulk_create(labels)


def _discard(draft: Release) -> None:
    # An interruption may come just after the last write.
    if not Release.objects.filter(pk=draft.pk, frozen=False).exists():
        return
    default_storage.delete(draft.stored)
    while some := list(draft.labels.values_list("pk", flat=True)[:_ROWS_PER_WRITE]):
        with short_write():
            ReleasedLabel.objects.filter(pk__in=some).delete()
    draft.delete()
