"""Running jobs: one worker for each, with heartbeats, and a bounded number of tries."""

import errno
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.domain import jobs
from annotation.domain.batches import short_write
from annotation.domain.errors import RuleError
from annotation.models import Job
from corpus.errors import InputError
from modeling.errors import ModelError

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
_HEARTBEAT_SECONDS = jobs.QUIET_AFTER.total_seconds() / 12
# Long enough for a refit to finish, and well within the time that a stopping worker is given.
_GIVE_BACK_SECONDS = 1.0
_leaving = threading.Event()


class StoppedError(Exception):
    """The job was cancelled, given back, or given to another worker."""


class PassingError(Exception):
    """A fault of the machine's that is worth another try. Its text is for the person who waits."""


class Run:
    """One attempt at a job. A job's function takes this, and returns a line for the admin."""

    def __init__(self, job: Job, *, begun_before: bool = False) -> None:
        self.job, self.study = job, job.study
        # An attempt that was given back is not among the `attempts`, but may have left work.
        self.is_repeat = begun_before or job.attempts > 1
        self._reported = ("", 0.0)
        self._given_back, self._giving_back = False, threading.Lock()

    def row(self) -> QuerySet[Job]:
        """The job's row, for as long as this attempt owns it."""
        job = self.job
        own = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts)
        # The attempt after one that was given back has the same number.
        return own.none() if self._given_back else own

    def beat(self) -> bool:
        """Send a heartbeat, and say whether this attempt still owns the job."""
        return bool(self.row().update(heartbeat_at=timezone.now()))

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        """Show progress, or raise `StoppedError`."""
        last_stage, last_time = self._reported
        if stage != last_stage or time.monotonic() - last_time > 1:
            self._reported = (stage, time.monotonic())
            if not self.row().update(stage=stage, done=done, total=total):
                raise StoppedError

    @contextmanager
    def write(self) -> Iterator[None]:
        """A short transaction that only the job's owner can enter, so no old run overwrites."""
        with short_write():
            if not self.beat():
                raise StoppedError
            yield

    def give_back(self) -> None:
        """Queue an unfinished job again, without using up one of its tries."""
        with self._giving_back:
            row, self._given_back = self.row(), True
            try:
                with transaction.atomic():
                    row.update(state=Job.State.QUEUED, attempts=F("attempts") - 1, stage="")
            except IntegrityError:
                message = "Its worker was stopped. The next run takes its place."
                row.update(state=Job.State.CANCELLED, message=message, finished_at=timezone.now())


def work(queue: str) -> None:
    """Run the queue's jobs until none is ready, or this worker is to `leave`."""
    while not _leaving.is_set() and (run := _claim(queue)):
        _attend(run)


def leave() -> None:
    """Take no more jobs, and give back the one in hand. A signal handler may call this."""
    _leaving.set()


def ready(queue: str) -> QuerySet[Job]:
    """Queued jobs whose predecessors have finished, oldest first."""
    same = {name: OuterRef(name) for name in ("study", "kind", "subject")}
    running = Job.objects.filter(**same, state=Job.State.RUNNING)
    return Job.objects.filter(~Exists(running), state=Job.State.QUEUED, queue=queue).order_by("id")


def requeue_quiet_jobs() -> None:
    """Give the jobs of dead workers another try, or fail them with the reason."""
    now = timezone.now()
    quiet = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=now - jobs.QUIET_AFTER)
    for job in quiet.all():
        row = quiet.filter(pk=job.pk)
        stopped = f"Its worker stopped {job.attempts} times, perhaps for want of memory."
        reason = job.message or stopped
        if job.attempts < MAX_ATTEMPTS:
            try:
                with transaction.atomic():
                    row.update(state=Job.State.QUEUED)
                continue
            except IntegrityError:
                reason = f"{job.message or 'Its worker stopped.'} The next run takes its place."
        row.update(state=Job.State.FAILED, message=reason, finished_at=now)


def may_pass(error: BaseException | None) -> bool:
    """Whether it comes of a full disk or a database out of reach, and so is worth another try."""
    if error is None:
        return False
    is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    is_out = isinstance(error, OperationalError | InterfaceError | PassingError)
    return is_full or is_out or may_pass(error.__cause__)


@contextmanager
def repeating(action: Callable[[], object], seconds: float) -> Iterator[None]:
    """Call `action` now and then from another thread, riding out its failures."""
    finished = threading.Event()

    def repeat() -> None:
        while not finished.wait(seconds):
            try:
                action()
            except Exception:
                logger.exception("A repeated action failed, and will be tried again")
            finally:
                connection.close()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _claim(queue: str) -> Run | None:
    for job_id, started_at in ready(queue).values_list("pk", "started_at"):
        now = timezone.now()
        try:
            with transaction.atomic():
                if Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
                    state=Job.State.RUNNING,
                    attempts=F("attempts") + 1,
                    message="",
                    started_at=now,
                    heartbeat_at=now,
                ):
                    job = Job.objects.select_related("study").get(pk=job_id)
                    return Run(job, begun_before=started_at is not None)
        except IntegrityError:
            continue
    return None


def _attend(run: Run) -> None:
    def give_back_if_leaving() -> None:
        if _leaving.is_set():
            run.give_back()

    # From a thread, since a job that is loading a model would not notice before it is killed.
    watch = repeating(give_back_if_leaving, _GIVE_BACK_SECONDS)
    with repeating(run.beat, _HEARTBEAT_SECONDS), watch:
        _perform(run)
    # The job may have noticed first, and the process must outlive that thread's write.
    give_back_if_leaving()


def _perform(run: Run) -> None:
    state = Job.State.FAILED
    try:
        message = import_string(jobs.KINDS[run.job.kind].function)(run)
        state = Job.State.DONE
    except StoppedError:
        return
    except Exception as error:
        if may_pass(error):
            _leave_for_later(run, error)
            return
        if isinstance(error, ModelError | InputError | RuleError):
            message = str(error)
        else:
            logger.exception("Job %s failed", run.job.pk)
            message = f"An unexpected {type(error).__name__}. The worker's log has the details."
    run.row().update(state=state, message=message, stage="", finished_at=timezone.now())
    logger.info("job", extra={"fields": {"job": run.job.pk, "kind": run.job.kind, "state": state}})


def _leave_for_later(run: Run, error: Exception) -> None:
    """The job goes quiet and is requeued, which gives the fault time to be mended."""
    logger.error("Job %s met a full disk or lost the database", run.job.pk, exc_info=error)
    if not connection.in_atomic_block:
        connection.close()
    message = "The disk was full or the database out of reach. The worker's log has the details."
    message = str(error) if isinstance(error, PassingError) else message
    with suppress(OperationalError, InterfaceError):
        run.row().update(message=message, stage="Waiting to try again", done=0, total=0)
