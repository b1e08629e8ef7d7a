"""The choices that a person can make about how their files are read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from corpus.columns import PAIR_FIELDS, REVIEW_FIELDS, ColumnMapping, mapped
from corpus.errors import InputError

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


@dataclass(frozen=True, slots=True)
class Recognised:
    """A file's format. A table has a `kind`, "reviews" or "pairs", and its fields' columns."""

    file: str
    format: str
    kind: str = ""
    columns: tuple[str, ...] = ()
    matched: Mapping[str, str] = field(default_factory=dict)


def _ignore(news: object) -> None:
    """Drop what nobody asked to hear."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """How to read.

    `columns` maps Lockhorn's name for a field to the file's, as in `{"text": "Remarks"}`.
    `text` may have a list of columns, which are joined under their names.
    `encoding` is for text files with no byte order mark; by default it is recognised.
    `warn` hears of everything that was skipped, left out or assumed.
    `recognised` hears of each file's format.
    """

    columns: ColumnMapping = field(default_factory=dict)
    keep_confidential: bool = False
    encoding: str | None = None
    warn: Callable[[str], None] = _ignore
    recognised: Callable[[Recognised], None] = _ignore
    limits: Limits = Limits()

    def __post_init__(self) -> None:
        known = dict.fromkeys((*REVIEW_FIELDS, *PAIR_FIELDS))
        for name in self.columns:
            if name not in known:
                raise InputError(f"{name!r} cannot be mapped; the fields are {', '.join(known)}")
            if name != "text" and len(mapped(self.columns, name)) > 1:
                raise InputError(f"{name} is mapped to several columns, which only text may be")
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            cause = f"{self.encoding!r} is not an encoding; try one such as utf-8 or cp1252"
            raise InputError(cause) from None
