"""Starting a process, and killing it with all that it started."""

import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lockhorn.supervisor import end_with_parent

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Process:
    """Whoever calls `keep_running` plays the part of a container's restart policy."""

    command: Sequence[str]
    log: Path
    user: str | None = None
    _started: subprocess.Popen[bytes] | None = None
    _started_at: float = 0

    @property
    def pid(self) -> int | None:
        return self._started.pid if self._started and self._started.poll() is None else None

    def keep_running(self) -> None:
        if self.pid or time.monotonic() < self._started_at + 1:
            return
        self._started_at = time.monotonic()
        with self.log.open("ab") as log:
            self._started = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/" if self.user else ROOT,
                user=self.user,
                start_new_session=True,
                preexec_fn=end_with_parent,
            )


def children(pid: int) -> list[int]:
    try:
        found = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except (FileNotFoundError, ProcessLookupError):
        return []
    return [int(child) for child in found]


def command_of(pid: int) -> str:
    try:
        return Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ")
    except (FileNotFoundError, ProcessLookupError):
        return ""


def kill_family(pid: int) -> None:
    """Stop them all first, so that none starts another or tidies up after its parent."""
    for each in _stop_family(pid):
        with contextlib.suppress(ProcessLookupError):
            os.kill(each, signal.SIGKILL)


def _stop_family(pid: int) -> list[int]:
    try:
        os.kill(pid, signal.SIGSTOP)
    except ProcessLookupError:
        return []
    return [pid, *(each for child in children(pid) for each in _stop_family(child))]
