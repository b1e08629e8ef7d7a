"""Querysets that are compiled to SQL once, for the queries that run for every label.

Building and compiling a queryset takes Django several times as long as running it takes the
database. Compiling once keeps each rule in one place, as a queryset, at the speed of plain SQL.
PostgreSQL is spared the same work: it keeps a statement's plan where it judges that safe. Forcing
it to keep them all (`plan_cache_mode`) makes labelling five times as slow at 500,000 pairs.
"""

import json
import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import psycopg
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, Expression, Field, Model, QuerySet, Value
from django.db.models.query import ModelIterable, get_related_populators
from psycopg.sql import Literal

Row = TypeVar("Row")

# What a prepared function is given in place of each positional argument. It can only be compared
# with a column: it has no attributes and no value, so that one call's cannot stick for the next.
Slot = Any


class Prepared(Generic[Row]):
    """Decorates a function that returns a queryset. Calling it then returns the rows.

    Positional arguments are values (rows stand for their keys), and are never None. A list of keys
    is for `__in`, and an empty one stays an empty list. Keyword arguments change the query's shape,
    so each combination of them is compiled apart. The function must not read the clock or anything
    else that changes: pass that in.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build
        self._compiled: dict[tuple[object, ...], _Statement] = {}

    def __call__(self, *arguments: object, **shape: Hashable) -> list[Row]:
        values = [each.pk if isinstance(each, Model) else each for each in arguments]
        key = (*(value != [] and type(value) for value in values), *shape.items())
        if key not in self._compiled:
            slots = [_slot(place, value) for place, value in enumerate(values)]
            self._compiled[key] = _Statement(self._build(*slots, **shape))
        return self._compiled[key].run(values)

    def first(self, *arguments: object, **shape: Hashable) -> Row | None:
        return next(iter(self(*arguments, **shape)), None)


@dataclass(frozen=True)
class _Parameter:
    place: int
    field: "Field[Any, Any]"


class _Slot(Expression):
    def __init__(self, place: int, output_field: "Field[Any, Any]") -> None:
        super().__init__(output_field)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [_Parameter(self.place, self.output_field)]


class _Keys(_Slot):
    """However many there are, they go as one value, so that one statement serves."""

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "SELECT value FROM json_each(%s)", [_Parameter(self.place, _KeyList())]

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        keys = "SELECT value::bigint FROM json_array_elements_text(%s::json)"
        return keys, [_Parameter(self.place, _KeyList())]


class _KeyList(Field):
    def get_prep_value(self, value: list[int]) -> str:
        return json.dumps(value)


def _slot(place: int, value: object) -> Slot:
    if isinstance(value, list):
        return _Keys(place, BigIntegerField()) if value else []
    return _Slot(place, Value(value).output_field)


class _Statement:
    def __init__(self, queryset: Any) -> None:
        compiler = self._compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            self._sql, self._parameters = compiler.as_sql()
        except EmptyResultSet:
            self._sql = ""
            return
        if compiler.connection.vendor == "postgresql":
            self._write_constants_in()
        columns = [column for column, *_ in compiler.select]
        self._converters = compiler.get_converters(columns)
        self._shape: Callable[[Any], Any] = tuple
        if queryset._iterable_class is ModelIterable:
            self._shape = _model_maker(compiler)

    def run(self, values: list[object]) -> list[Any]:
        if not self._sql:
            return []
        connection = connections[DEFAULT_DB_ALIAS]
        parameters = [
            each.field.get_db_prep_value(values[each.place], connection)
            if isinstance(each, _Parameter)
            else each
            for each in self._parameters
        ]
        with cursor_of(connection) as cursor:
            cursor.execute(self._sql, parameters)
            rows = cursor.fetchall()
        if self._converters:
            rows = self._compiler.apply_converters(rows, self._converters)
        return list(map(self._shape, rows))

    def _write_constants_in(self) -> None:
        """A kept plan can use a partial index only if the query's text shows that it applies."""
        parameters = iter(self._parameters)

        def written(mark: re.Match[str]) -> str:
            if mark[0] == "%%" or isinstance(value := next(parameters), _Parameter):
                return mark[0]
            return Literal(value).as_string().replace("%", "%%")

        self._sql = re.sub("%[s%]", written, self._sql)
        self._parameters = tuple(each for each in self._parameters if isinstance(each, _Parameter))


def cursor_of(connection: Any) -> Any:
    """A cursor whose statements the database can keep."""
    if connection.vendor != "postgresql":
        return connection.cursor()
    # Django's own cursor writes the values into the text, which the server must then plan afresh.
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    with connection.wrap_database_errors:
        return connection._prepare_cursor(psycopg.Cursor(connection.connection))


def _model_maker(compiler: Any) -> Callable[[Any], Model]:
    """Turns a row into a model, with whatever `select_related` joined to it."""
    model, places = compiler.klass_info["model"], compiler.klass_info["select_fields"]
    names = [compiler.select[place][0].target.attname for place in places]
    # The stubs describe a later Django, whose function takes one more argument.
    related = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def make(row: Any) -> Model:
        made: Model = model.from_db(DEFAULT_DB_ALIAS, names, [row[place] for place in places])
        for each in related:
            each.populate(row, made)
        return made

    return make
