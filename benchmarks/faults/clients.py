"""People at work over HTTP. Each sends a request again until it is answered, as they would."""

import http.client
import json
import random
import re
import threading
import time
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from benchmarks.faults.study import SLUG

API, PAGES = f"/api/v1/studies/{SLUG}", f"/studies/{SLUG}"

_TOKEN = re.compile(r"/label/([0-9a-f-]{36})/\"")
# So long that no request is sent again while the server may still be working on it.
_TIMEOUT = 120


@dataclass
class Ledger:
    """What the clients were told. `labels` holds each acknowledged lease token, value and note."""

    labels: list[tuple[str, str, str]] = field(default_factory=list)
    # Requests that reached the server, and got an error or no answer.
    interrupted: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Connection:
    port: int
    headers: dict[str, str]
    ledger: Ledger

    def attempt(self, method: str, path: str, body: str = "") -> tuple[int, str] | None:
        """The status and the text, or None if it is worth trying again."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=_TIMEOUT)
        try:
            connection.request(method, path, body.encode(), self.headers)
            response = connection.getresponse()
            text = response.read().decode()
            if response.status < 500:
                return response.status, text
        except ConnectionRefusedError:
            return None
        except (OSError, http.client.HTTPException):
            pass
        finally:
            connection.close()
        self.ledger.interrupted.append(path)
        return None


class Annotator(threading.Thread):
    """Labels at leisure, and flat out while `rush` is set, so that faults meet requests."""

    def __init__(self, name: str, connection: Connection, seed: int, rush: threading.Event) -> None:
        super().__init__(name=name, daemon=True)
        self.finish = threading.Event()
        self._connection, self._rush = connection, rush
        self._random = random.Random(f"{seed} {name}")
        self._pages = "Cookie" in connection.headers
        self._answers = 0

    def run(self) -> None:
        while not self.finish.is_set():
            if token := self._next():
                self._label(token)
                if self._random.random() < 0.1:
                    self._label(token)
            self._rush.wait(self._random.uniform(2, 6))

    def _next(self) -> str | None:
        if self._pages:
            found = _TOKEN.search(self._send("GET", f"{PAGES}/label/") or "")
            return found[1] if found else None
        text = self._send("POST", f"{API}/leases/next/")
        return json.loads(text)["token"] if text else None

    def _label(self, token: str) -> None:
        """Give or revise a label, sometimes with a double click. Its note tells it from others."""
        self._answers += 1
        value = self._random.choices(["n", "c", "con"], [16, 3, 1])[0]
        note = f"{self.name} {self._answers}"
        if self._pages:
            fields: dict[str, Any] = {"value": value, "reason": note}
            request = ("POST", f"{PAGES}/label/{token}/", urlencode(fields))
        else:
            fields = {"value": value, "basis": note}
            request = ("PUT", f"{API}/leases/{token}/label/", json.dumps(fields))
        if self._send(*request) is not None:
            self._connection.ledger.labels.append((token, value, note))
            if self._random.random() < 0.1:
                self._send(*request)

    def _send(self, method: str, path: str, body: str = "") -> str | None:
        while (reply := self._connection.attempt(method, path, body)) is None:
            time.sleep(0.5)
        status, text = reply
        if status < 300:
            return text
        self._connection.ledger.refusals.append(f"{method} {path} got {status}: {text[:200]}")
        return None
