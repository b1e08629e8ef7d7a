"""Making and inserting rows by the hundred thousand.

A model's constructor and `bulk_create` check and convert every value on its own, which took three
quarters of an import's time. The importer's values are already checked, and of the right type.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.base import ModelState

from annotation.domain.batches import insert_rows

Row = TypeVar("Row", bound=models.Model)

# The database driver takes these as they are.
_PLAIN = (models.CharField, models.TextField, models.IntegerField, models.FloatField)


def new(model: type[Row], **values: Any) -> Row:
    """Like `model(**values)`. A foreign key is given as its row, which may not be saved yet."""
    fixed, computed, relations = _defaults(model)
    row = object.__new__(model)
    state = ModelState()
    state.fields_cache = {name: values.pop(name) for name in relations if name in values}
    for name, default in computed:
        if name not in values:
            values[name] = default()
    row.__dict__ = {"_state": state, **fixed, **values}
    return row


def insert(model: type[Row], rows: Sequence[Row]) -> None:
    """Like `bulk_create`, inside a transaction. The rows that these refer to must be saved."""
    if not rows:
        return
    database = connections[DEFAULT_DB_ALIAS]
    for row, key in zip(rows, _reserve_keys(database, model, len(rows)), strict=True):
        row.__dict__["id"] = key
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    fields = model._meta.concrete_fields
    values = zip(*(_column(field, rows, database) for field in fields), strict=True)
    insert_rows(model, [str(field.column) for field in fields], values)


def _column(
    field: "models.Field[Any, Any]", rows: Sequence[models.Model], database: BaseDatabaseWrapper
) -> list[Any]:
    """One field of each row, as the database takes it."""
    name = field.attname
    if field.is_relation:
        for row in rows:
            if target := row._state.fields_cache.get(field.name):
                row.__dict__[name] = target.id
    elif field.choices:
        return [str(row.__dict__[name]) for row in rows]
    elif isinstance(field, models.BooleanField) and not field.null:
        # sqlite3 searches for an adapter for each bool, and both databases take 0 and 1.
        return [int(row.__dict__[name]) for row in rows]
    elif isinstance(field, models.JSONField):
        empty = field.get_db_prep_save({}, database)
        values = (row.__dict__[name] for row in rows)
        return [empty if each == {} else field.get_db_prep_save(each, database) for each in values]
    elif isinstance(field, models.DateTimeField):
        adapt = functools.cache(database.ops.adapt_datetimefield_value)
        return [adapt(field.pre_save(row, True)) for row in rows]
    elif not isinstance(field, _PLAIN):
        return [field.get_db_prep_save(field.pre_save(row, True), database) for row in rows]
    return [row.__dict__[name] for row in rows]


@functools.cache
def _defaults(
    model: type[models.Model],
) -> tuple[dict[str, Any], list[tuple[str, Callable[[], Any]]], list[str]]:
    """The fixed defaults, those made anew for each row, and the names of the foreign keys."""
    fields = model._meta.concrete_fields
    computed = [(f.attname, f.default) for f in fields if f.has_default() and callable(f.default)]
    fixed = {field.attname: field.get_default() for field in fields}
    return fixed, computed, [field.name for field in fields if field.is_relation]


def _reserve_keys(
    database: BaseDatabaseWrapper, model: type[models.Model], count: int
) -> Sequence[int]:
    table = model._meta.db_table
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            query = "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)"
            cursor.execute(query, [table, count])
            return [key for (key,) in cursor.fetchall()]
        # The transaction holds SQLite's one write lock, so nobody else can take these.
        cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        first = (cursor.fetchone()[0] or 0) + 1
        return range(first, first + count)
