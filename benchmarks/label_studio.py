"""A throwaway Label Studio on 127.0.0.1, with its defaults and nothing that calls home."""

import http.client
import json
import os
import secrets
import signal
import socket
import subprocess
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from corpus.records import Pair, Paper

_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}
_INTERFACE = (
    '<View><Text name="hypothesis" value="$hypothesis"/><Text name="premise" value="$premise"/>'
    '<Choices name="label" toName="hypothesis"><Choice value="c"/><Choice value="n"/></Choices>'
    "</View>"
)
_START_SECONDS = 1200


class Server:
    def __init__(self, port: int, token: str, pid: int) -> None:
        self.port, self._token, self._pid = port, token, pid

    def call(self, path: str, body: bytes | None = None) -> bytes:
        headers = {"Authorization": f"Token {self._token}", "Content-Type": "application/json"}
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            reply = response.read()
        if response.status >= 300:
            raise SystemExit(
                f"Label Studio answered {path} with {response.status}: {reply[:300]!r}"
            )
        return reply

    def new_project(self, **more: object) -> str:
        settings = json.dumps({"title": "Benchmark", "label_config": _INTERFACE, **more}).encode()
        return f"/api/projects/{json.loads(self.call('/api/projects/', settings))['id']}"

    def usage(self) -> tuple[float, float]:
        """The server's CPU seconds so far, and its peak memory in MiB. Needs Linux."""
        fields = Path(f"/proc/{self._pid}/stat").read_text().rpartition(")")[2].split()
        peak = Path(f"/proc/{self._pid}/status").read_text().partition("VmHWM:")[2].split()[0]
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), int(peak) / 1024


def tasks(paper: Paper, pairs: Iterable[Pair]) -> Iterator[dict[str, Any]]:
    """Each pair with its label, its title and its abstract, but without the reviews."""
    names = ("paper_id", "pair_id", "hypothesis", "premise", "aspect", "s1", "s2", "line_pair")
    question = {"from_name": "label", "to_name": "hypothesis", "type": "choices"}
    for pair in pairs:
        data = {name: getattr(pair, name) for name in names}
        yield {
            "data": data | {"title": paper.title, "abstract": paper.abstract},
            "annotations": [{"result": [question | {"value": {"choices": [pair.label]}}]}],
        }


@contextmanager
def running(environment: Path, folder: Path, postgresql: str = "") -> Iterator[Server]:
    """On SQLite, or on the empty database that the address `postgresql` names."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = secrets.token_hex(20)
    command = [
        *(str(environment.resolve() / "bin/label-studio"), "start", "--no-browser"),
        *("--internal-host", "127.0.0.1", "--port", str(port), "--data-dir", str(folder)),
        *("--username", "benchmark@example.org", "--password", secrets.token_hex(12)),
        *("--user-token", token, "--enable-legacy-api-token"),
    ]
    folder.mkdir()
    # It gets none of Lockhorn's settings, and keeps its own files out of the home folder.
    variables = {"PATH": os.environ["PATH"], "HOME": str(folder), **_OFFLINE}
    if postgresql:
        url = urlsplit(postgresql)
        variables |= {
            "DJANGO_DB": "default",
            "POSTGRE_HOST": url.hostname or "",
            "POSTGRE_PORT": str(url.port or 5432),
            "POSTGRE_NAME": url.path[1:],
            "POSTGRE_USER": url.username or "",
            "POSTGRE_PASSWORD": url.password or "",
        }
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            command, env=variables, cwd=folder, stdout=log, stderr=log, start_new_session=True
        )
    try:
        server = Server(port, token, process.pid)
        _await(server, process, folder / "log")
        yield server
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _await(server: Server, process: "subprocess.Popen[bytes]", log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            server.call("/api/projects/")
            return
        except ConnectionError:
            time.sleep(1)
    raise SystemExit(f"Label Studio did not start:\n{log.read_text()[-2000:]}")
