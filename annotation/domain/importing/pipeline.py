"""An import is whole or absent, and never holds the database for long.

Records are checked and staged in short writes, where nothing reads them. One write publishes the
import. It is then merged into the study a few papers at a time, by steps that cannot be refused.
Killed before that write, it is swept away; killed after, a worker or the next command finishes it.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotation.domain import access, audit, jobs, studies, tagging
from annotation.domain.batches import short_write
from annotation.domain.errors import RuleError
from annotation.domain.importing import merging, staging
from annotation.domain.importing.draft import are_unseen
from annotation.models import Import, Member, Role, Study
from corpus import records

# Papers that are new to the study are worked out before the write, so more of them fit in one.
_PAPERS_PER_WRITE, _NEW_PAPERS_PER_WRITE = 40, 120
_ABANDONED_AFTER = timedelta(hours=1)

Progress = Callable[[str, int, int], None]


def _quietly(stage: str, done: int, total: int) -> None:
    pass


def ingest(
    into: Member | str,
    found: Iterable[records.Paper | records.Pair],
    *,
    gold: bool = False,
    progress: Progress = _quietly,
    on_publish: Callable[[Import], None] = lambda published: None,
) -> Import:
    """Import as an admin, or into a study by name, which is created if needed.

    With `gold`, the final labels are gold. Raises `InputError`, having stored nothing.
    `on_publish` runs inside the write that publishes, and may raise to prevent it.
    """
    if isinstance(into, Member):
        access.require(into, Role.ADMIN)
    else:
        studies.check_name(into)
    staged = Import.objects.create(gold=gold)
    try:
        count = staging.stage(staged, found, lambda done: progress("Reading", done, 0))
        with transaction.atomic():
            _publish(staged, into, count)
            on_publish(staged)
    except BaseException:
        _discard(staged)
        raise
    finish(staged, progress)
    staged.refresh_from_db()
    return staged


def finish(published: Import, progress: Progress = _quietly) -> None:
    """Merge what is left of a published import. Several processes may do so at once."""
    total = published.parts.count()
    progress("Storing", 0, total)
    size = _PAPERS_PER_WRITE
    while True:
        were_new = _merge(published.pk, staging.next_batch(published, size))
        size = _NEW_PAPERS_PER_WRITE if were_new else _PAPERS_PER_WRITE
        if not (left := staging.parts_left(published)):
            return
        progress("Storing", max(total - left, 0), total)


def finish_all() -> None:
    for published in Import.objects.filter(state=Import.State.PUBLISHED).order_by("id"):
        finish(published)


def finish_job(run: object) -> str:
    finish_all()
    return "Finished an interrupted import."


def sweep() -> None:
    """Discard imports that died unpublished, and queue those that died after."""
    now = timezone.now()
    for staged in Import.objects.filter(
        state=Import.State.STAGING, touched_at__lt=now - _ABANDONED_AFTER
    ):
        _discard(staged)
    for study in Study.objects.filter(
        imports__state=Import.State.PUBLISHED, imports__touched_at__lt=now - jobs.QUIET_AFTER
    ):
        jobs.request(study, "finish import")


def _publish(staged: Import, into: Member | str, count: int) -> None:
    study = into.study if isinstance(into, Member) else studies.find_or_create_study(into)
    rows = Import.objects.filter(pk=staged.pk, state=Import.State.STAGING)
    if not rows.update(study=study, state=Import.State.PUBLISHED, touched_at=timezone.now()):
        raise RuleError("The import stood still for an hour and was discarded. Run it again.")
    audit.record(into if isinstance(into, Member) else study, "imported", f"{count:,} records")


def _discard(staged: Import) -> None:
    unpublished = Import.objects.filter(pk=staged.pk, study=None)
    # Once marked done, it can no longer be published with some of its parts gone.
    if unpublished.update(state=Import.State.DONE):
        while parts := list(staged.parts.values_list("pk", flat=True)[:500]):
            with short_write():
                staged.parts.filter(pk__in=parts).delete()
        unpublished.delete()


def _merge(import_id: int, batch: staging.Batch) -> bool:
    """Merge a batch unless another process got there first. Say whether its papers were new."""
    owners = Study.objects.filter(imports=import_id)
    study, gold = owners.get(), Import.objects.get(pk=import_id).gold
    early = None
    if are_unseen(study, batch.arrivals):
        early = merging.merged(study, batch.arrivals, gold=gold, unseen=True)
    with short_write():
        study = owners.select_for_update(no_key=True, of=["self"]).get()
        published = Import.objects.get(pk=import_id)
        if published.state == Import.State.DONE or not batch.claim():
            return False
        stands = early is not None and early.holds(study)
        draft = early if early and stands else merging.merged(study, batch.arrivals, gold=gold)
        draft.save()
        published.counts = draft.counts + Counter(published.counts)
        published.touched_at = timezone.now()
        if not published.parts.exists():
            published.state = Import.State.DONE
            if merging.changed_anything(published.counts):
                jobs.request(study, "refit")
            if tagging.untagged(study).exists():
                jobs.request(study, "tag")
        published.save()
    return stands
