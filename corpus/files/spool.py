"""Items gathered by key on disk, for formats that scatter one paper over rows or files."""

import itertools
import pickle
import sqlite3
from collections.abc import Iterator
from typing import Generic, TypeVar

_Item = TypeVar("_Item")


class Spool(Generic[_Item]):
    """Memory holds only the keys. SQLite deletes the file, even if the process is killed."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        # A generator may be started in one thread and finished in another.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TABLE items (number INTEGER, item BLOB);
            CREATE INDEX by_number ON items (number);
        """)

    def add(self, key: str, item: _Item) -> None:
        number = self._numbers.setdefault(key, len(self._numbers))
        self._database.execute("INSERT INTO items VALUES (?, ?)", (number, pickle.dumps(item)))

    def groups(self) -> Iterator[tuple[str, Iterator[_Item]]]:
        """Each key and its items, both in the order in which they first came."""
        rows = self._database.execute("SELECT number, item FROM items ORDER BY number, rowid")
        grouped = itertools.groupby(rows, key=lambda row: row[0])
        for key, (_, group) in zip(self._numbers, grouped, strict=True):
            yield key, (pickle.loads(item) for _, item in group)

    def close(self) -> None:
        self._database.close()
