"""SQLite keeps no line of waiting writers. Each polls, and ever less often, so under load the
oldest loses to newcomers until it times out. Here a process's threads wait in line, and the first
of each process polls at an even pace.
"""

import sqlite3
import threading
import time
from collections import defaultdict
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

_POLL_SECONDS = 0.001
_lines: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


class DatabaseWrapper(base.DatabaseWrapper):
    _turn: "threading.Lock | None" = None

    def _start_transaction_under_autocommit(self) -> None:
        seconds = self.settings_dict["OPTIONS"]["timeout"]
        deadline, line = time.monotonic() + seconds, _lines[str(self.settings_dict["NAME"])]
        if not line.acquire(timeout=seconds):
            raise OperationalError("database is locked")
        self._turn = line
        try:
            with self.wrap_database_errors:
                self.connection.execute("PRAGMA busy_timeout = 0")
                try:
                    _begin(self.connection, deadline)
                finally:
                    self.connection.execute(f"PRAGMA busy_timeout = {1000 * seconds:.0f}")
        except BaseException:
            self._end_turn()
            raise

    def _set_autocommit(self, autocommit: bool) -> None:
        """Django calls this as each transaction ends, however it ends, unless it has closed."""
        try:
            super()._set_autocommit(autocommit)  # type: ignore[misc]
        finally:
            self._end_turn()

    def _close(self) -> Any:
        try:
            return super()._close()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        line, self._turn = self._turn, None
        if line:
            line.release()


def _begin(connection: sqlite3.Connection, deadline: float) -> None:
    # A deferred transaction that later writes would fail at once with "database is locked".
    while True:
        try:
            connection.execute("BEGIN IMMEDIATE")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
        time.sleep(_POLL_SECONDS)
