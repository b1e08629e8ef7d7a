"""Time and peak memory of `ingest`, `export` and `release`, on invented data of the paper's size.

    python -m benchmarks.ingest [--scale 10] [--label-studio VENV]

Lockhorn's figures are of whole commands, start-up included, on SQLite in a new data folder.
Label Studio's are of its HTTP calls alone, on its own SQLite, once it is running. It has no place
for tagged reviews, so it is given what "ingest without reviews" is: labelled pairs, titles and
abstracts.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from benchmarks import conference, label_studio

_TASKS_PER_CALL = 5000
_EVERYTHING, _NO_REVIEWS, _EXPORT = "ingest everything", "ingest without reviews", "export"


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mib: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="times the paper's size")
    parser.add_argument(
        "--label-studio", type=Path, metavar="VENV", help="a virtual environment that has it"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        conference.write(folder, arguments.scale)
        pairs = _lines(folder / "pairs.csv") - 1
        print(f"{_lines(folder / 'papers.jsonl'):,} papers, {pairs:,} labelled pairs")
        print(f"{'':32}{'Seconds':>9}{'CPU':>9}{'Peak MiB':>10}")
        ours = _lockhorn(folder, pairs, compared=bool(arguments.label_studio))
        if arguments.label_studio:
            with label_studio.running(arguments.label_studio, folder / "label-studio") as server:
                imported, exported = _label_studio(server, arguments.scale, pairs)
            for step, cost in (
                (_EVERYTHING, imported),
                (_NO_REVIEWS, imported),
                (_EXPORT, exported),
            ):
                ratio = cost.seconds / ours[step].seconds
                by_cpu = cost.cpu_seconds / ours[step].cpu_seconds
                print(f"{step}: {ratio:.1f} times as fast as Label Studio ({by_cpu:.1f} by CPU)")


def _lockhorn(folder: Path, pairs: int, *, compared: bool) -> dict[str, Cost]:
    for data in ("whole", "alone"):
        _run(folder, data, "migrate")
    steps = {
        _EVERYTHING: ("whole", "ingest", "Study", "papers.jsonl", "pairs.csv"),
        _NO_REVIEWS: ("alone", "ingest", "Study", "abstracts.jsonl", "pairs.csv"),
        _EXPORT: ("whole", "export", "Study", "--output=labels.csv"),
        "export all pairs": ("whole", "export", "Study", "--content=pairs", "--output=all.jsonl"),
        "export papers": ("whole", "export", "Study", "--content=papers", "--output=out.jsonl"),
        "freeze a release": ("whole", "release", "freeze", "Study", "v1"),
    }
    if not compared:
        del steps[_NO_REVIEWS]
    costs = {step: _show(step, _run(folder, *command)) for step, command in steps.items()}
    _check(_lines(folder / "labels.csv") - 1, pairs)
    _check(_lines(folder / "all.jsonl"), pairs)
    return costs


def _run(folder: Path, data: str, *arguments: str) -> Cost:
    variables = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    variables |= {"LOCKHORN_DATA": str(folder / data), "CELERY_BROKER_URL": ""}
    variables["PYTHONPATH"] = str(Path(__file__).resolve().parents[1])
    began = time.perf_counter()
    command = [sys.executable, "-m", "lockhorn", *arguments]
    process = subprocess.Popen(command, env=variables, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"lockhorn {arguments[0]} failed")
    seconds = time.perf_counter() - began
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def _label_studio(server: label_studio.Server, scale: float, pairs: int) -> tuple[Cost, Cost]:
    project = server.new_project()
    tasks = (
        task
        for paper in conference.papers(scale)
        for task in label_studio.tasks(paper, conference.labelled(paper))
    )
    batches = iter(lambda: list(islice(tasks, _TASKS_PER_CALL)), [])
    bodies = (json.dumps(batch).encode() for batch in batches)
    imported, _ = _calls(server, f"{project}/import", bodies)
    _show("Label Studio's import", imported)
    exported, reply = _calls(server, f"{project}/export?exportType=JSON", [None])
    _check(len(json.loads(reply)), pairs)
    return imported, _show("Label Studio's export", exported)


def _calls(
    server: label_studio.Server, path: str, bodies: Iterable[bytes | None]
) -> tuple[Cost, bytes]:
    """The cost of some calls, without the making of their bodies, and the last reply."""
    seconds, reply, (cpu_before, _) = 0.0, b"", server.usage()
    for body in bodies:
        began = time.perf_counter()
        reply = server.call(path, body)
        seconds += time.perf_counter() - began
    cpu, peak = server.usage()
    return Cost(seconds, cpu - cpu_before, peak), reply


def _show(step: str, cost: Cost) -> Cost:
    print(f"{step:32}{cost.seconds:9.1f}{cost.cpu_seconds:9.1f}{cost.peak_mib:10.0f}", flush=True)
    return cost


def _lines(path: Path) -> int:
    with path.open("rb") as file:
        return sum(1 for _ in file)


def _check(exported: int, imported: int) -> None:
    if exported != imported:
        raise SystemExit(f"{imported:,} pairs went in, but {exported:,} came out")


if __name__ == "__main__":
    main()
