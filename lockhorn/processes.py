"""The web server and the workers, as processes that `serve`, `web` and `worker` keep running."""

import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any

from lockhorn import supervisor
from lockhorn.supervisor import Service

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_NICENESS = 10


def leave_on_signals() -> None:
    for number in _SIGNALS:
        # `nohup` asks us to outlive the terminal, by ignoring SIGHUP.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _leave)


def web(listener: socket.socket, processes: int) -> Service:
    command = [
        *(sys.executable, "-P", "-m", "gunicorn", "lockhorn.wsgi", "--no-control-socket"),
        *(f"--bind=fd://{listener.fileno()}", f"--workers={processes}", "--threads=8", "--preload"),
        *("--graceful-timeout=4", "--log-level=warning"),
    ]
    return Service("web server", command, [listener.fileno()])


def worker(queue: str, number: int) -> Service:
    """`number` tells it from others on this host."""
    # The solo pool does not fork, and CUDA fails after a fork.
    command = [
        *(sys.executable, "-P", "-m", "celery", "--app=lockhorn.celery", "--quiet", "worker"),
        *("--pool=solo", f"--queues={queue}", f"--hostname={queue}-{number}@%h"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]
    return Service(f"{queue} worker", command)


def give_way_to_pages(**kwargs: Any) -> None:
    """On a machine that also serves pages, a worker takes the processor time that they leave."""
    os.nice(_NICENESS)
    if os.getsid(0) == os.getpid():
        # Linux may share time between sessions first, and a supervised worker leads its own.
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(_NICENESS))


def keep_running(services: Sequence[Service], greeting: str, ready: Callable[[], bool]) -> None:
    """Until a signal comes. The greeting is printed once `ready`."""
    # The services run this copy of Lockhorn, whatever the working directory holds.
    search = [str(Path(__file__).resolve().parents[1]), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, search))
    try:
        while True:
            for service in services:
                service.keep_running()
            if greeting and ready():
                print(greeting, flush=True)
                greeting = ""
            time.sleep(0.2)
    finally:
        supervisor.stop(services)


def _leave(number: int, frame: FrameType | None) -> None:
    for each in _SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    sys.exit(0)
