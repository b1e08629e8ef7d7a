"""Reading the database as it stood at one moment, while others go on writing."""

import traceback
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DEFAULT_DB_ALIAS, connection, connections


@contextmanager
def snapshot() -> Iterator[str]:
    """Yield an alias for `QuerySet.using`. The moment is that of its first query.

    It has a connection of its own, since `transaction.atomic` takes SQLite's write lock, and
    since a job must go on reporting its progress.
    """
    if connection.in_atomic_block:
        # Another connection would miss what the caller's transaction has written.
        yield DEFAULT_DB_ALIAS
        return
    alias = f"snapshot-{uuid.uuid4()}"
    reader = connections[alias] = connections.create_connection(DEFAULT_DB_ALIAS)
    try:
        reader.set_autocommit(False)
        with reader.cursor() as cursor:
            cursor.execute(
                "BEGIN DEFERRED"
                if reader.vendor == "sqlite"
                else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
            )
        yield alias
    except BaseException as error:
        # Half-read queries live on in the traceback, and cannot be closed after their connection.
        traceback.clear_frames(error.__traceback__)
        raise
    finally:
        del connections[alias]
        try:
            reader.rollback()
        finally:
            reader.close()
