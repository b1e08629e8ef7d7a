"""Tables as Parquet, which needs the `parquet` extra."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from corpus.errors import InputError, Origin

DTYPES: dict[type, str] = {str: "string", int: "int64", float: "float64", bool: "bool"}
_ROWS_PER_GROUP, _CHARACTERS_PER_GROUP = 10_000, 4_000_000


def load_pyarrow(origin: Origin | None = None) -> Any:
    """pyarrow with its Parquet module, or an `InputError` that says how to install it."""
    try:
        import pyarrow.parquet
    except ImportError:
        advice = "run `pip install pyarrow` in Lockhorn's environment"
        raise InputError(f"Parquet needs pyarrow: {advice}", origin) from None
    return pyarrow


def write_parquet(
    rows: Iterable[Sequence[object]],
    target: str | Path | IO[bytes],
    *,
    columns: Sequence[str],
    types: Mapping[str, type] | None = None,
) -> None:
    """Write rows, the same bytes every time for one version of pyarrow.

    A column is text unless `types` makes it `int`, `float` or `bool`. `pair_id` is `int`.
    """
    pyarrow = load_pyarrow()
    kinds = {"pair_id": int, **(types or {})}
    schema = pyarrow.schema([(name, DTYPES[kinds.get(name, str)]) for name in columns])
    with pyarrow.parquet.ParquetWriter(target, schema, compression="snappy") as writer:
        for group in _groups(rows):
            arrays = [list(column) for column in zip(*group, strict=True)]
            writer.write_table(pyarrow.table(arrays, schema=schema))


def _groups(rows: Iterable[Sequence[object]]) -> Iterator[list[Sequence[object]]]:
    """A group is held in memory several times over, so long texts make short groups."""
    group, characters = [], 0
    for row in rows:
        group.append(row)
        characters += sum(len(cell) for cell in row if isinstance(cell, str))
        if len(group) == _ROWS_PER_GROUP or characters >= _CHARACTERS_PER_GROUP:
            yield group
            group, characters = [], 0
    if group:
        yield group
