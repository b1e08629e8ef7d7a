"""Bringing the database up to date."""

import fcntl
import logging
import os
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from annotation.domain.errors import RuleError

logger = logging.getLogger(__name__)

Migration = tuple[str, str]

_ADVISORY_LOCK = int.from_bytes(b"lockhorn")


def migrate() -> None:
    """Apply any new migrations, having first copied an embedded database."""
    with lock():
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations
        refuse_newer(executor, applied)
        if not _behind(executor):
            return
        own = [name for app, name in applied if app == "annotation"]
        if own and connection.vendor == "sqlite":
            logger.warning("Upgrading the database. Its copy is %s", _copy_embedded(max(own)))
        apply_the_rest()


def apply_the_rest() -> None:
    """For a caller that holds the `lock`."""
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def is_current() -> bool:
    return not _behind(MigrationExecutor(connection))


def refuse_newer(executor: MigrationExecutor, applied: Collection[Migration]) -> None:
    if any(key[0] == "annotation" and key not in executor.loader.graph.nodes for key in applied):
        raise RuleError("A newer Lockhorn has used this database. Upgrade before opening it.")


@contextmanager
def lock() -> Iterator[None]:
    """Let those who change the tables take turns, on this host and on others."""
    if connection.vendor == "sqlite":
        with (settings.DATA_FOLDER / "migrate.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])


def _behind(executor: MigrationExecutor) -> bool:
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _copy_embedded(state: str) -> Path:
    """A plain SQLite file, which the earlier release can be given back as it is."""
    path: Path = settings.DATA_FOLDER / "backups" / f"lockhorn-at-{state}.sqlite3"
    draft = path.with_suffix(".draft")
    try:
        path.parent.mkdir(exist_ok=True)
        draft.unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as copy:
            connection.connection.backup(copy)
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        return draft.replace(path)
    except (OSError, sqlite3.Error) as error:
        if draft.exists():
            draft.unlink()
        raise RuleError(
            f"The database was not upgraded, since it could not first be copied to {path}: {error}"
        ) from error
