"""How the site's parts are: database, broker, storage, queues and workers."""

import functools
import logging
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from celery import current_app
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import Error, connection
from django.db.models import Count, Min, QuerySet
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from annotation.domain import jobs
from annotation.domain.errors import NotAllowedError
from annotation.models import Job, Study, User, Worker
from modeling.device import choose_device, describe_device
from modeling.errors import ModelError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Part:
    name: str
    kind: str
    fault: str


@dataclass(frozen=True)
class Queue:
    name: str
    workers: int
    waiting: int
    waiting_since: datetime | None
    running: list[tuple[str, Job]]


@dataclass(frozen=True)
class Status:
    parts: list[Part]
    queues: list[Queue]
    # Each with whether it is alive.
    workers: list[tuple[Worker, bool]]
    failures: list[tuple[str, Job]]


def of_site(user: User) -> Status:
    if not user.is_superuser:
        raise NotAllowedError("Only a site administrator can see the site's status.")
    alive = set(_alive())
    failed = Job.objects.filter(state=Job.State.FAILED).order_by("-id")
    return Status(
        parts=[
            Part("Database", connection.display_name, ""),
            Part("Broker", "Redis" if settings.BROKER_URL else "Files", _fault(_reach_broker)),
            Part("Storage", str(settings.STORAGE_PLACE), _fault(_reach_storage)),
        ],
        queues=[_queue(name, alive) for name in jobs.QUEUES],
        workers=[(each, each in alive) for each in Worker.objects.order_by("queue", "-seen_at")],
        failures=_titled(failed[:10]),
    )


def is_ready() -> bool:
    """Whether labels can be taken. They need the database, and no broker, storage or worker."""
    try:
        Study.objects.first()
    except Error as error:
        logger.warning("Not ready: %s", error)
        return False
    return True


def attended_from(host: str) -> set[str]:
    """The queues that have a live worker on this host."""
    return set(_alive().filter(name__endswith=f"@{host}").values_list("queue", flat=True))


def own_device() -> str:
    """Where this worker runs models. Empty until it has run one, unless it was given a GPU.

    Finding out takes torch, which would cost an idle worker seconds and much memory.
    """
    asked = os.environ.get("LOCKHORN_DEVICE", "").strip().lower()
    if "torch" in sys.modules or asked not in ("", "auto", "cpu"):
        return _device()
    return "CPU" if asked == "cpu" else ""


@functools.cache
def _device() -> str:
    try:
        return describe_device(choose_device())
    except (ModelError, RuntimeError) as error:
        return str(error)


def _alive() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - jobs.QUIET_AFTER)


def _queue(name: str, alive: set[Worker]) -> Queue:
    own = Job.objects.filter(queue=name)
    waiting = own.filter(state=Job.State.QUEUED).aggregate(
        waiting=Count("pk"), waiting_since=Min("created_at")
    )
    return Queue(
        name,
        workers=sum(worker.queue == name for worker in alive),
        running=_titled(own.filter(state=Job.State.RUNNING).order_by("id")),
        **waiting,
    )


def _titled(found: QuerySet[Job]) -> list[tuple[str, Job]]:
    return [(jobs.KINDS[job.kind].title, job) for job in found.select_related("study")]


def _fault(reach: Callable[[], object]) -> str:
    try:
        reach()
    except (BrokerError, OSError) as error:
        return str(error)
    return ""


def _reach_broker() -> None:
    with current_app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)


def _reach_storage() -> None:
    try:
        default_storage.listdir("")
    except FileNotFoundError:
        # The default folder is made with its first file. One that was named should be mounted.
        if settings.STORAGE_PLACE != settings.DATA_FOLDER / "files":
            raise
