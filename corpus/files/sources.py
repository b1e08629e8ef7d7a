"""The files that some paths hold."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from corpus.errors import InputError, Origin
from corpus.options import ReadOptions


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    open: Callable[[], IO[bytes]]


def sources(paths: Iterable[str | Path], options: ReadOptions) -> Iterator[Source]:
    for path in map(Path, paths):
        if not path.is_file():
            raise InputError("there is no such file", Origin(str(path)))
        yield Source(str(path), partial(path.open, "rb"))
