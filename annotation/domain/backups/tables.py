"""Any table as JSON lines that either database can read: the columns' names, then the rows."""

import base64
import datetime
import json
from collections.abc import Callable, Collection, Iterator
from typing import IO, Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

from annotation.domain.batches import in_batches, insert_rows
from annotation.domain.schema import Migration

Table = type[models.Model]

# A session's key would sign in whoever read the backup, and failed sign-ins soon expire.
_LEFT_OUT = {"sessions", "axes"}
_PLAIN = (models.BooleanField, models.CharField, models.IntegerField, models.TextField)
_BATCH = 500


def is_kept(migration: Migration) -> bool:
    return migration[0] not in _LEFT_OUT


def at(loader: MigrationLoader, migrations: Collection[Migration]) -> dict[str, Table]:
    """The tables as they are after these migrations, whatever today's models say."""
    apps = loader.project_state(sorted(migrations)).apps
    found = apps.get_models(include_auto_created=True)
    return {each._meta.db_table: each for each in found if not each._meta.proxy}


def dump(table: Table, using: str, file: IO[bytes]) -> int:
    fields = _fields(table)
    # JSON travels as text, which keeps its null apart from SQL's.
    selected = [
        Cast(field.name, models.TextField()) if isinstance(field, models.JSONField) else field.name
        for field in fields
    ]
    rows = table._base_manager.using(using).order_by("pk").values_list(*selected)
    encode, count = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode, 0
    file.write(f"{encode([field.column for field in fields])}\n".encode())
    for batch in in_batches(rows.iterator(_BATCH), _BATCH):
        file.write("".join(f"{encode(row)}\n" for row in batch).encode())
        count += len(batch)
    return count


def load(table: Table, file: IO[bytes]) -> int:
    """Insert the rows as they are, with no defaults, signals or new timestamps."""
    by_column = {str(field.column): field for field in _fields(table)}
    columns = json.loads(file.readline())
    if sorted(columns) != sorted(by_column):
        raise ValueError("its columns are not those of its migrations")
    rows = _rows(file, [_reader(by_column[column]) for column in columns])
    count = 0
    for batch in in_batches(rows, _BATCH):
        insert_rows(table, columns, batch)
        count += len(batch)
    return count


def _fields(table: Table) -> "list[models.Field[Any, Any]]":
    return [field for field in table._meta.local_fields if field.column and not field.generated]


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def _reader(field: "models.Field[Any, Any]") -> Callable[[Any], Any] | None:
    """What turns a column's JSON into the database's value, unless it is that already."""
    stored = field.target_field if isinstance(field, models.ForeignKey) else field
    if isinstance(stored, (*_PLAIN, models.JSONField)):
        return None
    if isinstance(stored, models.BinaryField):
        return base64.b64decode
    database = connections[DEFAULT_DB_ALIAS]
    return lambda value: stored.get_db_prep_save(stored.to_python(value), database)


def _rows(file: IO[bytes], readers: list[Callable[[Any], Any] | None]) -> Iterator[list[Any]]:
    for line in file:
        yield [
            value if read is None or value is None else read(value)
            for read, value in zip(readers, json.loads(line), strict=True)
        ]
