"""Importing through the browser or the API: send files, read the preview, then import."""

import dataclasses
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.domain import access, bars, jobs, received, working
from annotation.domain.errors import NotFoundError, RuleError
from annotation.domain.importing import merging, pipeline, previewing
from annotation.domain.received import MAX_BYTES, MAX_FILES
from annotation.models import Import, Job, Member, Role
from annotation.models.uploads import Upload
from corpus.errors import InputError
from corpus.reading import ReadOptions
from corpus.reading import read as read_records

logger = logging.getLogger(__name__)

TOO_LARGE = (
    f"An upload may hold {MAX_FILES} files and {MAX_BYTES // 1024**3} GiB in all. "
    "Zip the files, or use “lockhorn ingest” on the server."
)
KEPT_FOR = timedelta(days=7)


@dataclass(frozen=True, kw_only=True)
class Options:
    """`columns` maps a field to its column, or `text` to several. With `gold`, labels are gold."""

    gold: bool = False
    encoding: str = ""
    keep_confidential: bool = False
    columns: dict[str, list[str]] = field(default_factory=dict)

    def for_reading(self) -> ReadOptions:
        try:
            return ReadOptions(
                columns=self.columns,
                keep_confidential=self.keep_confidential,
                encoding=self.encoding or None,
            )
        except InputError as error:
            raise RuleError(f"{error}.") from None


def listed(member: Member) -> QuerySet[Upload]:
    access.require(member, Role.ADMIN)
    return member.study.uploads.select_related("member", "job", "imported").order_by("-id")


def find(member: Member, upload_id: int) -> Upload:
    """An upload, with no sample from a paper that the member is barred from."""
    upload = listed(member).filter(pk=upload_id).first()
    if upload is None:
        raise NotFoundError("There is no such upload in this study.")
    barred = bars.barred_ids(member)
    for name in {"papers", "pairs"} & set(upload.preview):
        upload.preview[name] = [x for x in upload.preview[name] if x["paper_id"] not in barred]
    return upload


def receive(member: Member, files: Sequence["File[Any]"], options: Options | None = None) -> Upload:
    """Store the files out of sight, and ask the worker for a preview."""
    access.require(member, Role.ADMIN)
    options = options or Options()
    options.for_reading()
    entries = received.entries_for(files, too_large=TOO_LARGE)
    # The row comes first, so that `sweep` finds the files of a process that was killed.
    upload = Upload.objects.create(
        study=member.study, member=member, files=entries, options=dataclasses.asdict(options)
    )
    try:
        received.save(entries, files)
    except RuleError:
        upload.delete()
        raise
    with transaction.atomic():
        _request(member, upload, "preview")
    return upload


@transaction.atomic
def check_again(member: Member, upload_id: int, options: Options) -> Upload:
    """Preview the same files with other options."""
    upload = _locked(member, upload_id, Upload.State.READY, Upload.State.REFUSED)
    options.for_reading()
    upload.options, upload.preview = dataclasses.asdict(options), {}
    _request(member, upload, "preview")
    return upload


@transaction.atomic
def start_import(member: Member, upload_id: int) -> Upload:
    """Import what the preview showed, with the options that it was made with."""
    upload = _locked(member, upload_id, Upload.State.READY)
    _request(member, upload, "import")
    return upload


def discard(member: Member, upload_id: int) -> None:
    """Delete the files. An import that has not been published yet is stopped."""
    with transaction.atomic():
        upload = _locked(member, upload_id, *Upload.State)
        if upload.imported:
            raise RuleError("These files are already in the study.")
        _close(upload)
    _delete_files(upload)


def sweep() -> None:
    """Delete the files that nobody came back for, and those that a killed process left."""
    kept = Upload.objects.filter(files_deleted=False)
    for upload in kept.filter(
        created_at__lt=timezone.now() - KEPT_FOR, imported=None, discarded=False
    ):
        with transaction.atomic():
            _close(upload)
    for upload in kept.filter(Q(discarded=True) | Q(imported__isnull=False)):
        _delete_files(upload)


def run_preview(run: working.Run) -> str:
    upload = Upload.objects.get(pk=run.job.subject)
    options = Options(**upload.options).for_reading()
    found = previewing.preview(
        received.for_reading(upload.files),
        options,
        lambda done: run.report("Reading", done),
        into=run.study,
    )
    with run.write():
        Upload.objects.filter(pk=upload.pk).update(preview=dataclasses.asdict(found))
    return "Found a problem." if found.problem else "Ready to import."


def run_import(run: working.Run) -> str:
    upload = Upload.objects.get(pk=run.job.subject)
    options = Options(**upload.options)

    def link(published: Import) -> None:
        rows = Upload.objects.filter(pk=upload.pk, discarded=False)
        # The sample quotes reviews, and goes with the files.
        if not (rows.update(imported=published, preview=_without_sample(upload)) and run.beat()):
            raise working.StoppedError
        upload.imported = published

    def report(stage: str, done: int, total: int) -> None:
        # Once published, an import is finished even if its job was cancelled.
        with suppress(*([working.StoppedError] if upload.imported else [])):
            run.report(stage, done, total)

    published = upload.imported or pipeline.ingest(
        run.job.requested_by or upload.member,
        read_records(received.for_reading(upload.files), options=options.for_reading()),
        gold=options.gold,
        progress=report,
        on_publish=link,
    )
    _delete_files(upload)
    pipeline.finish(published, report)
    published.refresh_from_db()
    return merging.describe(published.counts)


def _locked(member: Member, upload_id: int, *states: Upload.State) -> Upload:
    find(member, upload_id)
    upload = Upload.objects.select_for_update(no_key=True).get(pk=upload_id)
    if upload.state not in states:
        raise RuleError(f"That is not possible now. The upload's state is “{upload.state.label}”.")
    return upload


def _request(member: Member, upload: Upload, kind: str) -> None:
    upload.job = jobs.request(member.study, kind, subject=str(upload.pk), by=member)
    upload.save(update_fields=["job", "options", "preview"])


def _close(upload: Upload) -> None:
    if Upload.objects.filter(pk=upload.pk, imported=None).update(discarded=True, preview={}):
        unfinished = Job.objects.filter(
            pk=upload.job_id or 0, state__in=[Job.State.QUEUED, Job.State.RUNNING]
        )
        unfinished.update(state=Job.State.CANCELLED, finished_at=timezone.now())


def _without_sample(upload: Upload) -> dict[str, Any]:
    return {**upload.preview, "papers": [], "pairs": []}


def _delete_files(upload: Upload) -> None:
    try:
        received.delete(upload.files)
    except OSError:
        logger.exception("The files of upload %s are left for the next sweep", upload.pk)
    else:
        Upload.objects.filter(pk=upload.pk).update(files_deleted=True)
