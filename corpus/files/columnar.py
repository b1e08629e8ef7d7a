"""The rows of a Parquet file, as the JSON values that they would be in JSON Lines."""

from collections.abc import Iterator
from typing import Any

from corpus.errors import InputError, Origin
from corpus.files.budget import Budget
from corpus.files.sources import Source
from corpus.parquet import load_pyarrow


def parquet_records(source: Source, budget: Budget) -> Iterator[tuple[Any, Origin]]:
    """Yield each row, with its number as the line."""
    pyarrow = load_pyarrow(Origin(source.name))
    line = 0
    try:
        file = pyarrow.parquet.ParquetFile(source.stream)
        groups = (file.metadata.row_group(number) for number in range(file.num_row_groups))
        budget.count_unpacked(sum(group.total_byte_size for group in groups), source.name)
        for batch in file.iter_batches(batch_size=256, use_threads=False):
            for row in batch.to_pylist():
                line += 1
                yield _as_json(row), Origin(source.name, line)
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, OverflowError, ValueError):
        raise InputError("the Parquet file is damaged", Origin(source.name)) from None


def _as_json(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, dict):
        return {name: _as_json(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
