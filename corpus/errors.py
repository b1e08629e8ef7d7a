"""What is wrong with an input, and where."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Origin:
    """The file that a record came from, and its line where the format has lines."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"


class InputError(ValueError):
    """An input that cannot be read. Its text is written for the person who supplied it."""

    def __init__(self, cause: str, origin: Origin | None = None) -> None:
        super().__init__(cause if origin is None else f"{origin}: {cause}")
        self.cause = cause
        self.origin = origin
