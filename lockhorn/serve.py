"""Migrate, then run the web server and the workers until Ctrl-C or SIGTERM."""

import argparse
import http.client
import os
import socket
import sys

from lockhorn import processes
from lockhorn.cli import set_up_django

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--demo", action="store_true", help="load a study of invented reviews")
    parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 picks a free one")
    parser.add_argument("--host", default="127.0.0.1", help="default 127.0.0.1, this machine only")
    parser.add_argument("--processes", type=int, default=2, help="of the web server; default 2")


def run(options: argparse.Namespace, *, with_workers: bool = True) -> None:
    if options.processes < 1:
        sys.exit("lockhorn: --processes must be 1 or more.")
    processes.leave_on_signals()
    listener = _listen(options.host, options.port)
    host, port = _EVERY_ADDRESS.get(options.host, options.host), listener.getsockname()[1]
    name = f"[{host}]" if ":" in host else host
    known = os.environ.get("LOCKHORN_HOSTS")
    os.environ["LOCKHORN_HOSTS"] = f"{known},{name}" if known else name

    set_up_django()
    from annotation.domain.jobs import QUEUES
    from lockhorn import startup

    greeting = startup.prepare(f"http://{name}:{port}", with_demo=options.demo)
    workers = [processes.worker(queue, port) for queue in QUEUES] if with_workers else []
    services = [processes.web(listener, options.processes), *workers]
    processes.keep_running(services, greeting, lambda: _answers(host, port))


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        sys.exit(f"lockhorn: Cannot listen on {host}, port {port}: {error}. Try another --port.")


def _answers(host: str, port: int) -> bool:
    connection = http.client.HTTPConnection(host, port, timeout=2)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()
