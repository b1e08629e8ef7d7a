"""Keeping a few processes running, and stopping them all in good time."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass

_GRACE_SECONDS = 6
_RESTART_SECONDS = 2
_PR_SET_PDEATHSIG = 1


@dataclass
class Service:
    name: str
    command: Sequence[str]
    descriptors: Sequence[int] = ()
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0

    def keep_running(self) -> None:
        if self.process is not None:
            if self.process.poll() is None or time.monotonic() < self.started_at + _RESTART_SECONDS:
                return
            code = self.process.returncode
            # The log may lie on the full disk that stopped it.
            with contextlib.suppress(OSError):
                print(f"The {self.name} stopped (status {code}). Restarting it.", file=sys.stderr)
            self.kill()
        self.started_at = time.monotonic()
        self.process = subprocess.Popen(
            self.command,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            pass_fds=self.descriptors,
            # A group of its own, so that Ctrl-C reaches only us and a kill reaches its children.
            start_new_session=True,
            preexec_fn=end_with_parent,
        )

    def kill(self) -> None:
        if self.process is not None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


def stop(services: Sequence[Service]) -> None:
    """Ask each to finish, then insist. A worker gives back the job that it has."""
    processes = [service.process for service in services if service.process]
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + _GRACE_SECONDS
    for process in processes:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(max(deadline - time.monotonic(), 0))
    for service in services:
        service.kill()


def end_with_parent() -> None:
    """Leave no orphan on the port if the supervisor is killed outright."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
