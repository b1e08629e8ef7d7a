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
        return self._find(target)

    def keep_running(self) -> None:
        for process in self._processes.values():
            process.keep_running()

    def stop(self) -> None:
        for pid in self.find(EVERYTHING):
            kill_family(pid)

    def _find(self, target: str) -> list[int]:
        return [pid] if (pid := self._processes[target].pid) else []

    def _add(self, name: str, *command: object, user: str | None = None) -> None:
        log = self._logs / f"{name.replace(' ', '-').lower()}.log"
        self._processes[name] = Process([str(word) for word in command], log, user)

    def _children(self, name: str, having: str) -> list[int]:
        parent = self._processes[name].pid
        return [pid for pid in children(parent) if having in command_of(pid)] if parent else []


class Embedded(SetUp):
    """`lockhorn serve`, whose own supervisor has to start again whatever is killed."""

    targets: ClassVar = {WEB: 5, WEB_PROCESS: 6, FAST: 2, SLOW: 3, TRAINING: 3, EVERYTHING: 1}

    def start_lockhorn(self) -> None:
        self._add("serve", sys.executable, "-m", "lockhorn", "serve", "--port", self.port)

    def _find(self, target: str) -> list[int]:
        having = "lockhorn.wsgi" if target == WEB else f"--queues={target.split()[0]}"
        return self._children("serve", having)


class Production(SetUp):
    """PostgreSQL, Redis, gunicorn and two workers, which share the `slow` queue."""

    targets: ClassVar = {
        **{WEB: 2, WEB_PROCESS: 2, FAST: 2, TRAINING: 3},
        **{REDIS: 4, POSTGRESQL: 4, BACKEND: 2, EVERYTHING: 1},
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
        self._add(
            WEB,
            *(sys.executable, "-m", "gunicorn", "lockhorn.wsgi", "--no-control-socket"),
            *(f"--bind=127.0.0.1:{self.port}", "--workers=2", "--threads=8", "--preload"),
        )
        for name, queues in (FAST, "fast,slow"), (TRAINING, "training,slow"):
            self._add(
                name,
                *(sys.executable, "-m", "celery", "--app=lockhorn.celery", "--quiet", "worker"),
                *("--pool=solo", f"--queues={queues}", f"--hostname={name.split()[0]}@%h"),
                *("--without-gossip", "--without-mingle", "--without-heartbeat"),
            )

    def _find(self, target: str) -> list[int]:
        if target == BACKEND:
            return self._children(POSTGRESQL, "127.0.0.1(")[:1]
        return super()._find(target)


def _postgresql() -> str:
    """The folder of its programs, on the path or where Debian keeps them."""
    found = shutil.which("initdb") or max(
        map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=""
    )
    return str(Path(found).resolve().parent) if found else ""


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])
