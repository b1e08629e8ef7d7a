"""The worker's door."""

from contextlib import ExitStack
from typing import Any

from celery import shared_task, signals

from annotation.domain import jobs, patrol, working

_while_running = ExitStack()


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
