"""Migrate, then run a worker for each of some queues, until Ctrl-C or SIGTERM."""

import argparse
import os
import socket
import sys

from lockhorn import processes
from lockhorn.cli import set_up_django


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("queues", nargs="*", help="fast, slow or training; by default all three")
    parser.add_argument(
        "--check", action="store_true", help="only test that this host's workers are alive"
    )


def run(options: argparse.Namespace) -> None:
    if not options.check:
        processes.leave_on_signals()
    set_up_django()
    from annotation.domain import jobs, status
    from lockhorn import startup

    queues = list(dict.fromkeys(options.queues or jobs.QUEUES))
    if unknown := [queue for queue in queues if queue not in jobs.QUEUES]:
        sys.exit(f"lockhorn: There is no queue {unknown[0]!r}. Use {', '.join(jobs.QUEUES)}.")
    if options.check:
        with startup.explained():
            silent = set(queues) - status.attended_from(socket.gethostname())
        if silent:
            sys.exit(f"lockhorn: This host has no live worker for: {', '.join(sorted(silent))}.")
        return
    startup.migrate()
    workers = [processes.worker(queue, os.getpid()) for queue in queues]
    processes.keep_running(workers, f"Starting workers for: {', '.join(queues)}", lambda: True)
