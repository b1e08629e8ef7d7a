"""Restoring a backup into an empty database: all of it, or nothing."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, ProgrammingError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from annotation.domain import schema
from annotation.domain.backups import archive, tables
from annotation.domain.backups.archive import DamagedError, Manifest
from annotation.domain.backups.tables import Table
from annotation.domain.errors import RuleError
from annotation.domain.importing.pipeline import Progress

# These fill by themselves when a server starts. Rows anywhere else are someone's work.
_HOUSEKEEPING = {
    "annotation_setuplink",
    "annotation_worker",
    "auth_permission",
    "django_content_type",
}
_CHUNK = 1 << 20


def restore(file: IO[bytes], progress: Progress = lambda *step: None) -> Manifest:
    """Build the tables as the backup's release had them, fill them, then migrate forward."""
    with archive.opened(file) as (zipped, manifest), schema.lock():
        executor = MigrationExecutor(connection)
        state = {(app, name) for app, name in manifest.migrations}
        if not state <= executor.loader.graph.nodes.keys():
            raise RuleError(archive.NEWER)
        wanted = tables.at(executor.loader, state)
        if not wanted or wanted.keys() != manifest.tables.keys():
            raise DamagedError("its tables are not those of its migrations")
        _build(executor, state, wanted)
        with _files_stored(zipped, manifest.files, progress), transaction.atomic():
            _clear(wanted)
            _fill(zipped, manifest, wanted, progress)
        if not schema.is_current():
            schema.apply_the_rest()
    return manifest


def _build(
    executor: MigrationExecutor, state: set[schema.Migration], wanted: dict[str, Table]
) -> None:
    loader = executor.loader
    schema.refuse_newer(executor, loader.applied_migrations)
    applied = loader.graph.nodes.keys() & set(filter(tables.is_kept, loader.applied_migrations))
    present = wanted if applied == state else tables.at(loader, applied)
    _require_empty(present)
    if not applied <= state:
        # A server has made today's tables, and the backup's are older. Migrations may not reverse.
        with connection.schema_editor() as editor:
            _clear(present)
            for name in present:
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})
            for migration in applied:
                executor.recorder.record_unapplied(*migration)
        executor, applied = MigrationExecutor(connection), set()
        loader = executor.loader
    in_order = executor.migration_plan(loader.graph.leaf_nodes(), clean_start=True)
    lacking = state - applied
    if plan := [step for step in in_order if (step[0].app_label, step[0].name) in lacking]:
        executor.migrate([], plan=plan)


def _require_empty(found: dict[str, Table]) -> None:
    if any(found[name]._base_manager.exists() for name in found.keys() - _HOUSEKEEPING):
        raise RuleError(
            "This database already holds accounts or studies, and a restore never overwrites. "
            "Point LOCKHORN_DATA at an empty folder, or DATABASE_URL at an empty database."
        )


def _clear(found: dict[str, Table]) -> None:
    """Inside a transaction, shut others out and delete the housekeeping."""
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"LOCK TABLE {', '.join(map(quote, found))}")
        _require_empty(found)
        for name in found.keys() & _HOUSEKEEPING:
            cursor.execute(f"DELETE FROM {quote(name)}")
    connection.check_constraints()


def _fill(
    zipped: zipfile.ZipFile, manifest: Manifest, wanted: dict[str, Table], progress: Progress
) -> None:
    for done, (name, table) in enumerate(wanted.items()):
        progress("Tables", done, len(wanted))
        try:
            with zipped.open(archive.table_entry(name)) as entry:
                count = tables.load(table, entry)
        except DataError as error:
            cause = str(error).splitlines()[0]
            raise RuleError(f"This database cannot hold a row of {name}: {cause}.") from error
        except (IntegrityError, ProgrammingError, TypeError, ValidationError, ValueError) as error:
            raise DamagedError(f"in {name}, {str(error).splitlines()[0]}") from error
        if count != manifest.tables[name]:
            raise DamagedError(f"{name} has {count:,} rows of {manifest.tables[name]:,}")
    try:
        connection.check_constraints()
    except IntegrityError as error:
        raise DamagedError("a row refers to one that is missing") from error
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(wanted.values())):
            cursor.execute(statement)
        # Without statistics, the first queries on a large study would be planned badly.
        if connection.vendor == "postgresql":
            cursor.execute(f"ANALYZE {', '.join(map(connection.ops.quote_name, wanted))}")


@contextmanager
def _files_stored(zipped: zipfile.ZipFile, names: list[str], progress: Progress) -> Iterator[None]:
    """Store the files that the storage lacks, and take them away again if the block fails."""
    lacking = [name for name in names if not _is_stored(zipped, name)]
    begun = []
    try:
        for done, name in enumerate(lacking):
            progress("Files", done, len(lacking))
            begun.append(name)
            default_storage.delete(name)
            with zipped.open(archive.file_entry(name)) as entry:
                default_storage.save(name, File(entry))
        yield
    # Not after Ctrl-C, which may come just after the commit. Another restore reuses the files.
    except Exception:
        for name in begun:
            with suppress(OSError):
                default_storage.delete(name)
        raise


def _is_stored(zipped: zipfile.ZipFile, name: str) -> bool:
    """Only the same file may be there, or the start of it that a killed restore left."""
    if not default_storage.exists(name):
        return False
    with default_storage.open(name) as stored, zipped.open(archive.file_entry(name)) as entry:
        while chunk := stored.read(_CHUNK):
            if chunk != entry.read(len(chunk)):
                raise RuleError(
                    f"The storage already holds a different {name}, and a restore never overwrites."
                )
        return not entry.read(1)
