"""Long work as many short writes, since SQLite has one writer and annotators must get a turn."""

import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models, transaction

T = TypeVar("T")


class _Gap(threading.local):
    """SQLite keeps no line of waiting writers: they poll, and need a gap between our writes."""

    ends = 0.0


_gap = _Gap()


def in_batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


@contextmanager
def short_write() -> Iterator[None]:
    """One transaction of many in a row. Work done since the last one counts as the pause."""
    pauses = connection.vendor == "sqlite" and not connection.in_atomic_block
    if pauses:
        time.sleep(max(_gap.ends - time.monotonic(), 0))
    began = time.monotonic()
    with transaction.atomic():
        yield
    if pauses:
        now = time.monotonic()
        _gap.ends = now + min((now - began) / 4, 0.1)


def insert_rows(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Insert values that are already as the database takes them."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", list(rows))


def update_rows(
    model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Set some fields by primary key. A row is the fields' values, then the key.

    `bulk_update` builds a CASE for every field, which is far too slow for a whole queue.
    """
    quote = connection.ops.quote_name
    by_name = {field.name: field for field in model._meta.fields}
    fields = [by_name[name] for name in names]
    assignments = ", ".join(f"{quote(str(field.column))} = %s" for field in fields)
    with connection.cursor() as cursor:
        prepared = [
            [f.get_db_prep_save(v, cursor.db) for f, v in zip(fields, values, strict=True)] + [key]
            for *values, key in rows
        ]
        table = quote(model._meta.db_table)
        cursor.executemany(f"UPDATE {table} SET {assignments} WHERE id = %s", prepared)
