"""The two ways to run Lockhorn, and what there is to kill in each."""

import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from benchmarks.faults.processes import Process, children, command_of, kill_family

WEB, WEB_PROCESS, EVERYTHING = "web server", "one web process", "everything"
FAST, SLOW, TRAINING = "fast worker", "slow worker", "training worker"
REDIS, POSTGRESQL, BACKEND = "Redis", "PostgreSQL", "one PostgreSQL backend"

# How each is known among the children of the processes that are started here.
_MARKS = {
    WEB: "lockhorn.wsgi",
    BACKEND: "127.0.0.1(",
    **{worker: f"--queues={worker.split()[0]}" for worker in (FAST, SLOW, TRAINING)},
}


class SetUp:
    """`targets` says how often each is killed, beside the others."""

    targets: ClassVar[Mapping[str, int]]

    def __init__(self, disk: Path, *, logs: Path) -> None:
        self.port = _free_port()
        self.environment: dict[str, str] = {}
        self._disk, self._logs = disk, logs
        self._processes: dict[str, Process] = {}

    @staticmethod
    def lacking() -> str:
        return "" if sys.platform == "linux" else "Linux"

    def start_stores(self) -> None:
        """Start what Lockhorn keeps its data in."""

    def start_lockhorn(self) -> None:
        raise NotImplementedError

    def find(self, target: str) -> list[int]:
        """The ids of the target's processes. There are none while it is down."""
        if target == EVERYTHING:
            return [pid for process in self._processes.values() if (pid := process.pid)]
        if target == WEB_PROCESS:
            return [child for pid in self.find(WEB) for child in children(pid)][:1]
        if target in self._processes:
            return [pid] if (pid := self._processes[target].pid) else []
        started = [child for pid in self.find(EVERYTHING) for child in children(pid)]
        found = [pid for pid in started if _MARKS[target] in command_of(pid)]
        return found[:1] if target == BACKEND else found

    def keep_running(self) -> None:
        for process in self._processes.values():
            process.keep_running()

    def stop(self) -> None:
        for pid in self.find(EVERYTHING):
            kill_family(pid)

    def _add(self, name: str, *command: object, user: str | None = None) -> None:
        log = self._logs / f"{name.replace(' ', '-').lower()}.log"
        self._processes[name] = Process([str(word) for word in command], log, user)

    def _add_lockhorn(self, name: str, *arguments: object) -> None:
        self._add(name, sys.executable, "-m", "lockhorn", *arguments)


class Embedded(SetUp):
    """`lockhorn serve`, whose own supervisor has to start again whatever is killed."""

    targets: ClassVar = {WEB: 5, WEB_PROCESS: 6, FAST: 2, SLOW: 3, TRAINING: 3, EVERYTHING: 1}

    def start_lockhorn(self) -> None:
        self._add_lockhorn("serve", "serve", "--port", self.port)


class Production(SetUp):
    """PostgreSQL, Redis, `lockhorn web`, and two of `lockhorn worker` that share a queue."""

    targets: ClassVar = {
        **{WEB: 2, WEB_PROCESS: 2, FAST: 2, SLOW: 1, TRAINING: 3},
        **{REDIS: 4, POSTGRESQL: 3, BACKEND: 2, EVERYTHING: 1},
    }

    def __init__(self, disk: Path, *, logs: Path) -> None:
        super().__init__(disk, logs=logs)
        self._database, self._broker = _free_port(), _free_port()
        self.environment = {
            "DATABASE_URL": f"postgresql://postgres@127.0.0.1:{self._database}/postgres",
            "CELERY_BROKER_URL": f"redis://127.0.0.1:{self._broker}/0",
        }

    @staticmethod
    def lacking() -> str:
        if not _postgresql():
            return "PostgreSQL's server programs"
        return SetUp.lacking() if shutil.which("redis-server") else "redis-server"

    def start_stores(self) -> None:
        programs, cluster = Path(_postgresql()), self._disk / "postgresql"
        # PostgreSQL refuses to run as root.
        user = "postgres" if os.geteuid() == 0 else None
        cluster.mkdir()
        if user:
            shutil.chown(cluster, user)
        subprocess.run(
            [programs / "initdb", "-D", cluster, "-Upostgres", "-Atrust", "-EUTF8", "--no-sync"],
            stdout=subprocess.DEVNULL,
            cwd="/",
            user=user,
            check=True,
        )
        self._add(
            POSTGRESQL,
            *(programs / "postgres", "-D", cluster, "-h127.0.0.1", "-p", self._database, "-k", ""),
            # A killed server leaves these segments behind, so they go on the disk.
            "--dynamic_shared_memory_type=mmap",
            *("--max_wal_size=64MB", "--wal_recycle=off", "--shared_buffers=32MB"),
            user=user,
        )
        self._add(
            REDIS,
            *("redis-server", "--bind", "127.0.0.1", "--port", self._broker),
            # A Redis that cannot save refuses to take messages.
            *("--dir", self._disk, "--save", "1 1"),
        )

    def start_lockhorn(self) -> None:
        self._add_lockhorn("web", "web", "--port", self.port)
        self._add_lockhorn("first worker", "worker", "fast", "slow")
        self._add_lockhorn("second worker", "worker", "training", "slow")


def _postgresql() -> str:
    """The folder of its programs, on the path or where Debian keeps them."""
    found = shutil.which("initdb") or max(
        map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=""
    )
    return str(Path(found).resolve().parent) if found else ""


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])
