"""A venue's files: stored, read by the worker into papers that wait for reports, and deleted."""

import dataclasses
import logging
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotation.domain import access, audit, received, working
from annotation.domain.batches import in_batches
from annotation.domain.errors import RuleError
from annotation.domain.importing import previewing
from annotation.domain.reports import submitting, visibility
from annotation.domain.uploads import KEPT_FOR, Options
from annotation.models import Member
from annotation.models.reports import ReportUpload, Venue
from corpus import records
from corpus.reading import read

logger = logging.getLogger(__name__)

TOO_LARGE = (
    f"An upload may hold {received.MAX_FILES} files and {received.MAX_BYTES // 1024**3} GiB in "
    "all. Zip the files, or send them in parts."
)
_PAPERS_PER_WRITE = 20
_STORING_TAKES = timedelta(hours=1)
_NO_REVIEWS = "These files hold pairs of comments, but a report needs papers with their reviews."
_STORAGE_FAILED = "The server's storage or disk failed. The worker's log has the details."
_GONE = "The files are no longer in the server's storage. Upload them again."
_State = ReportUpload.State


def receive(
    member: Member, files: Sequence["File[Any]"], *, venue: str, options: Options | None = None
) -> ReportUpload:
    """Store files of any known format for the worker. A known paper id brings revised reviews."""
    access.require(member, *visibility.ROLES)
    options = _checked(options or Options())
    entries = received.entries_for(files, too_large=TOO_LARGE)
    with transaction.atomic():
        upload = ReportUpload.objects.create(
            venue=submitting.venue_named(member, venue),
            member=member,
            files=entries,
            options=dataclasses.asdict(options),
        )
    try:
        received.save(entries, files)
    except RuleError:
        upload.delete()
        raise
    with transaction.atomic():
        upload.state = _State.UNREAD
        upload.save(update_fields=["state"])
        audit.record(member, "sent reviews for reports", f"upload {upload.pk}")
        submitting.request_analysis(member)
    return upload


@transaction.atomic
def read_again(member: Member, upload_id: int, options: Options) -> ReportUpload:
    """Try refused files with another encoding, or a mapping of their columns."""
    upload = visibility.find_upload(member, upload_id)
    refused = ReportUpload.objects.filter(pk=upload.pk, state=_State.REFUSED)
    if not refused.update(state=_State.UNREAD, options=dataclasses.asdict(_checked(options))):
        raise RuleError("Only files that could not be read can be read again.")
    submitting.request_analysis(member)
    upload.refresh_from_db()
    return upload


def discard(member: Member, upload_id: int) -> None:
    """Delete an upload and its files. The papers that were read from it stay."""
    upload = visibility.find_upload(member, upload_id)
    erase(upload)
    drop_if_empty(upload.venue)


@transaction.atomic
def drop_if_empty(venue: Venue) -> None:
    locked = Venue.objects.select_for_update().filter(pk=venue.pk).first()
    if locked and not (locked.papers.exists() or locked.uploads.exists()):
        locked.delete()


def erase(upload: ReportUpload) -> None:
    # The files go first: a row without files is harmless, but nothing finds files without a row.
    received.delete(upload.files)
    with transaction.atomic():
        # Its lock comes before its papers' locks, as in `submitting.store`.
        if locked := ReportUpload.objects.select_for_update().filter(pk=upload.pk).first():
            locked.delete()


def sweep() -> None:
    """Delete the files that nobody came back for, and those that a killed process left."""
    now = timezone.now()
    abandoned = Q(state=_State.REFUSED, created_at__lt=now - KEPT_FOR)
    broken_off = Q(state=_State.ARRIVING, created_at__lt=now - _STORING_TAKES)
    for upload in ReportUpload.objects.filter(abandoned | broken_off):
        erase(upload)
    for upload in ReportUpload.objects.filter(state=_State.READ, has_files=True):
        _delete_files(upload)


def read_waiting(run: working.Run) -> None:
    """Oldest first, so that a later upload revises an earlier one.

    An upload that storage cannot give stays unread. `PassingError` says so, after the others.
    """
    unread = ReportUpload.objects.filter(venue__study=run.study, state=_State.UNREAD)
    waiting = unread.select_related("venue", "member").order_by("id")
    put_off: list[int] = []
    while upload := waiting.exclude(pk__in=put_off).first():
        if (found := _try_reading(run, upload)) is None:
            put_off.append(upload.pk)
            continue
        state = _State.REFUSED if found.problem else _State.READ
        # The sample quotes reviews, and would outlive their deletion.
        preview = dataclasses.asdict(dataclasses.replace(found, papers=[], pairs=[]))
        with run.write():
            unread.filter(pk=upload.pk).update(state=state, preview=preview)
        if state == _State.READ:
            _delete_files(upload)
    if put_off:
        raise working.PassingError(_STORAGE_FAILED)


def _try_reading(run: working.Run, upload: ReportUpload) -> previewing.Preview | None:
    """None if the storage or the disk failed, which says nothing about the files."""
    try:
        return _read(run, upload)
    except Exception as error:
        is_disk = isinstance(error, OSError)
        if isinstance(error, working.StoppedError) or (working.may_pass(error) and not is_disk):
            raise
        logger.exception("Report upload %s could not be read", upload.pk)
        if isinstance(error, FileNotFoundError):
            return previewing.Preview(problem=_GONE)
        if is_disk and upload.created_at > timezone.now() - KEPT_FOR:
            return None
        # Left unread, it would fail every later run.
        return previewing.Preview(problem="Reading failed. The worker's log has the details.")


def _read(run: working.Run, upload: ReportUpload) -> previewing.Preview:
    """The files are read twice, so that a fault in the last one leaves no paper stored."""
    files, options = received.for_reading(upload.files), Options(**upload.options).for_reading()
    found = previewing.preview(files, options, lambda done: run.report("Reading the files"))
    counts = dict(found.counts)
    if not found.problem and "rows of pairs" in counts:
        found.problem = "" if found.papers else _NO_REVIEWS
        found.warnings.append("Rows of pairs were left out: a report needs only the reviews.")
    if not found.problem:
        papers = (each for each in read(files, options=options) if isinstance(each, records.Paper))
        for batch in in_batches(papers, _PAPERS_PER_WRITE):
            with run.write():
                submitting.store(upload, batch)
    return found


def _checked(options: Options) -> Options:
    options.for_reading()
    return Options(encoding=options.encoding, columns=options.columns)


def _delete_files(upload: ReportUpload) -> None:
    try:
        received.delete(upload.files)
    except OSError:
        logger.exception("The files of report upload %s are left for the next sweep", upload.pk)
    else:
        ReportUpload.objects.filter(pk=upload.pk).update(has_files=False)
