"""Any table, in any of the formats that Lockhorn writes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Literal

from corpus.parquet import write_parquet
from corpus.writing import write_csv, write_jsonl
from corpus.xlsx import write_xlsx

Format = Literal["csv", "jsonl", "xlsx", "parquet"]
FORMATS: tuple[Format, ...] = ("csv", "jsonl", "xlsx", "parquet")
TEXT_FORMATS = ("csv", "jsonl")


@dataclass(frozen=True, slots=True)
class Table:
    """A column is text unless `types` makes it `int`, `float` or `bool`."""

    columns: Sequence[str]
    rows: Iterable[Sequence[object]]
    types: Mapping[str, type] = field(default_factory=dict)


def table_lines(table: Table, format: Format) -> Iterator[str]:
    """Yield a table in one of the `TEXT_FORMATS`, each row with its line end."""
    write = {"csv": write_csv, "jsonl": write_jsonl}[format]
    return write(table.rows, columns=table.columns)


def write_table(table: Table, format: Format, target: IO[bytes]) -> None:
    if format == "xlsx":
        write_xlsx(table.rows, target, columns=table.columns)
    elif format == "parquet":
        write_parquet(table.rows, target, columns=table.columns, types=table.types)
    else:
        target.writelines(line.encode() for line in table_lines(table, format))
