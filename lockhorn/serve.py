"""Migrate, then run the web server and the workers until Ctrl-C or SIGTERM."""

import argparse
import http.client
import os
import signal
import socket
import sys
import time
from pathlib import Path
from types import FrameType

from lockhorn import supervisor
from lockhorn.cli import set_up_django
from lockhorn.supervisor import Service

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--demo", action="store_true", help="load a study of invented reviews")
    parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 picks a free one")
    parser.add_argument("--host", default="127.0.0.1", help="default 127.0.0.1, this machine only")


def run(options: argparse.Namespace) -> None:
    for number in _SIGNALS:
        signal.signal(number, _leave)
    listener = _listen(options.host, options.port)
    host, port = _EVERY_ADDRESS.get(options.host, options.host), listener.getsockname()[1]
    name = f"[{host}]" if ":" in host else host
    known = os.environ.get("LOCKHORN_HOSTS")
    os.environ["LOCKHORN_HOSTS"] = f"{known},{name}" if known else name
    # The services run this copy of Lockhorn, whatever the working directory holds.
    search = [str(Path(__file__).resolve().parents[1]), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, search))
    address = f"http://{name}:{port}/"

    set_up_django()
    from annotation.domain.jobs import QUEUES
    from lockhorn import startup

    greeting = startup.prepare(address, with_demo=options.demo)
    services = [_web(listener), *(_worker(queue, port) for queue in QUEUES)]
    try:
        while True:
            for service in services:
                service.keep_running()
            if greeting and _answers(host, port):
                print(greeting, flush=True)
                greeting = ""
            time.sleep(0.2)
    finally:
        supervisor.stop(services)


def _leave(number: int, frame: FrameType | None) -> None:
    for each in _SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    sys.exit(0)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        sys.exit(f"lockhorn: Cannot listen on {host}, port {port}: {error}. Try another --port.")


def _web(listener: socket.socket) -> Service:
    command = [
        *(sys.executable, "-P", "-m", "gunicorn", "lockhorn.wsgi", "--no-control-socket"),
        *(f"--bind=fd://{listener.fileno()}", "--workers=2", "--threads=8", "--preload"),
        *("--graceful-timeout=4", "--log-level=warning"),
    ]
    return Service("web server", command, [listener.fileno()])


def _worker(queue: str, port: int) -> Service:
    # The solo pool does not fork, and CUDA fails after a fork.
    command = [
        *(sys.executable, "-P", "-m", "celery", "--app=lockhorn.celery", "--quiet", "worker"),
        *("--pool=solo", f"--queues={queue}", f"--hostname={queue}-{port}@%h"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]
    return Service(f"{queue} worker", command)


def _answers(host: str, port: int) -> bool:
    connection = http.client.HTTPConnection(host, port, timeout=2)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()
