"""The worker's door."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from celery import shared_task, signals

from annotation.domain import jobs, patrol, working

_while_running = ExitStack()
_NICENESS = 10


@shared_task(name="annotation.work")
def work(queue: str) -> None:
    working.work(queue)


@signals.worker_ready.connect
def start_patrol(sender: Any, **kwargs: Any) -> None:
    queues = [queue.name for queue in sender.task_consumer.queues if queue.name in jobs.QUEUES]

    def go_round() -> None:
        patrol.patrol(sender.hostname, queues)

    _while_running.enter_context(working.repeating(go_round, patrol.SECONDS))
    # Last, since it fails if the database is not up yet.
    go_round()


@signals.worker_ready.connect
def give_way_to_pages(**kwargs: Any) -> None:
    """On a machine that also serves pages, a worker takes the processor time that they leave."""
    os.nice(_NICENESS)
    if os.getsid(0) == os.getpid():
        # Linux may share time between sessions first, and a supervised worker leads its own.
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(_NICENESS))
