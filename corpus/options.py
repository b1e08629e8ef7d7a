"""The choices that a person can make about how their files are read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

MIB = 1024**2
GIB = 1024**3


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """Bounds on one call of `read`, each well above ten times a full conference."""

    file_bytes: int = 8 * GIB
    unpacked_bytes: int = 16 * GIB
    # Prose packs about 4 to 1, and tables that repeat an abstract on every row about 100 to 1.
    packing_ratio: int = 400
    archive_depth: int = 3
    files: int = 500_000
    record_characters: int = 32 * MIB
    reviews_per_paper: int = 200


def _ignore(message: str) -> None:
    """Drop a warning that nobody asked to hear."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """How to read.

    `columns` maps Lockhorn's name for a field to the file's, as in `{"text": "Remarks"}`.
    `encoding` is for text files with no byte order mark; by default it is recognised.
    `warn` hears of everything that was skipped, left out or assumed.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    keep_confidential: bool = False
    encoding: str | None = None
    warn: Callable[[str], None] = _ignore
    limits: Limits = Limits()
