"""Annotators as threads, each repeating a cycle: save a label, and get the next pair."""

import http.client
import random
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from http.cookies import SimpleCookie

Cycle = Callable[[], None]


class Browser:
    """One person's cookies. Each request makes a new connection."""

    def __init__(self, port: int, **cookies: str) -> None:
        self.port, self.cookies = port, cookies

    def send(self, path: str, body: str | None = None, **headers: str) -> str:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers.setdefault("Content-Type", "application/x-www-form-urlencoded")
        headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            reply = response.read().decode()
        if response.status >= 400:
            raise http.client.HTTPException(f"{path} answered {response.status}")
        for header in response.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: each.value for name, each in SimpleCookie(header).items()}
        return reply


@dataclass(frozen=True)
class Timing:
    p50: float
    p95: float
    per_second: float
    cycles: int
    errors: int

    def __str__(self) -> str:
        return (
            f"p50 {self.p50:6.1f} ms, p95 {self.p95:6.1f} ms, {self.per_second:5.1f} labels/s, "
            f"n = {self.cycles:,}, {self.errors} errors"
        )


def run(cycles: Sequence[Cycle], seconds: float, *, every: float = 0) -> Timing:
    """Each annotator labels without a pause, or once in `every` seconds from a random start."""
    began, chance = time.perf_counter(), random.Random(0)
    waits: list[float] = []
    errors: list[Exception] = []

    def annotate(cycle: Cycle, due: float) -> None:
        while max(due, time.perf_counter()) < began + seconds:
            time.sleep(max(due - time.perf_counter(), 0))
            start = time.perf_counter()
            try:
                cycle()
                waits.append(1000 * (time.perf_counter() - start))
            except (OSError, http.client.HTTPException) as error:
                errors.append(error)
            due += every

    with ThreadPoolExecutor(len(cycles)) as pool:
        list(pool.map(annotate, cycles, [began + chance.uniform(0, every) for _ in cycles]))
    if len(waits) < 2:
        raise SystemExit(f"Too few cycles ended to time them. Errors: {errors[:3]}")
    cuts = statistics.quantiles(waits, n=20, method="inclusive")
    rate = len(waits) / (time.perf_counter() - began)
    return Timing(cuts[9], cuts[18], rate, len(waits), len(errors))
