"""`Model.save` for the rows that every label writes, with each statement built once.

It spares Django and PostgreSQL what `prepared` spares them on a read. No signal is sent.
"""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model
from django.db.transaction import mark_for_rollback_on_error, on_commit

from annotation.models.prepared import cursor_of

Row = TypeVar("Row", bound=Model)
_Fields = tuple["Field[Any, Any]", ...]
# A plan that PostgreSQL made for an empty table reads all of it for each pair. Autovacuum looks
# only once a minute, in which a young table may double many times.
_DOUBLINGS = frozenset(2**power for power in range(6, 14))


def insert(row: Row) -> Row:
    """Save a new row, whose key the database chooses."""
    sql, fields = _insertion(type(row))
    # SQLite has had RETURNING only since 3.35, and Django runs on older ones.
    returns = connections[DEFAULT_DB_ALIAS].features.can_return_columns_from_insert
    sql += f' RETURNING "{row._meta.pk.column}"' if returns else ""
    with _executed(row, sql, fields, adding=True) as cursor:
        row.pk = cursor.fetchall()[0][0] if returns else cursor.lastrowid
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    if row.pk in _DOUBLINGS and connections[DEFAULT_DB_ALIAS].vendor == "postgresql":
        on_commit(lambda: _analyse(row._meta.db_table), robust=True)
    return row


def update(row: Model, *names: str) -> None:
    """Save the named fields of a row that exists."""
    with _executed(row, *_change(type(row), names), adding=False) as cursor:
        exists = cursor.rowcount > 0
    if not exists:
        raise ObjectDoesNotExist(f"{row} is no longer in the database.")


def _analyse(table: str) -> None:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(f'ANALYZE (SKIP_LOCKED) "{table}"')


@contextmanager
def _executed(row: Model, sql: str, fields: _Fields, *, adding: bool) -> Iterator[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    values = [field.get_db_prep_save(field.pre_save(row, adding), connection) for field in fields]
    with mark_for_rollback_on_error(), cursor_of(connection) as cursor:
        cursor.execute(sql, values)
        yield cursor


@functools.cache
def _insertion(model: type[Model]) -> tuple[str, _Fields]:
    table, key = model._meta.db_table, model._meta.pk
    fields = tuple(field for field in model._meta.concrete_fields if field is not key)
    columns = ", ".join(f'"{field.column}"' for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    return f'INSERT INTO "{table}" ({columns}) VALUES ({marks})', fields


@functools.cache
def _change(model: type[Model], names: tuple[str, ...]) -> tuple[str, _Fields]:
    table, key = model._meta.db_table, model._meta.pk
    by_name = {field.name: field for field in model._meta.concrete_fields}
    fields = tuple(by_name[name] for name in names)
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f'UPDATE "{table}" SET {changes} WHERE "{key.column}" = %s', (*fields, key)
