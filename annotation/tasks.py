"""The worker's door."""

from contextlib import ExitStack
from typing import Any

from celery import shared_task, signals
from django.utils.module_loading import import_string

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


@signals.worker_shutting_down.connect
def leave(**kwargs: Any) -> None:
    working.leave()


def give_way_to_pages(**kwargs: Any) -> None:
    """Only for programs written against release 0.1.0, which had it here."""
    import_string("lockhorn.processes.give_way_to_pages")()
