"""The records of a JSON or JSON Lines file, one at a time, each with its line."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from corpus.errors import InputError, Origin

_CHUNK = 1 << 18
# Joining files leaves byte order marks between records, and DOS tools end a file with ^Z.
# People add comments, and copy code fences along with the code.
_SPACE = re.compile(r"(?:[\s\ufeff\x1a]|//.*\n|```\w*)*+")
_SCALAR_MEMBER = r'"(?!id")[^"\\]*"\s*:\s*(?:"[^"\\]*"|[-+.\w]+)\s*,\s*'
# An object with no id whose list holds the records, such as the API's {"notes": [...]}.
_WRAPPER = re.compile(
    rf'\{{\s*(?:{_SCALAR_MEMBER}){{0,20}}"(?:notes|submissions|papers|pairs|tasks)"\s*:\s*(?=\[)'
)
_MAX_WRAPPERS = 6
# Not strict, since hand-made files hold raw tabs and line ends inside strings.
_DECODER = json.JSONDecoder(strict=False)


def json_records(stream: IO[str], *, name: str, limit: int) -> Iterator[tuple[Any, Origin]]:
    """Yield each top-level value, or each item of it if it is a list or wraps one."""
    scanner = _Scanner(stream, name, limit)
    while scanner.peek():
        yield from scanner.records(depth=0)
        scanner.skip(",")


class _Scanner:
    def __init__(self, stream: IO[str], name: str, limit: int) -> None:
        self._stream = stream
        self._name = name
        self._limit = limit
        self._buffer = ""
        self._position = 0
        self._line = 1

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end of the file."""
        while True:
            if space := _SPACE.match(self._buffer, self._position):
                self._advance(space.end())
            if len(self._buffer) - self._position > 4096 or not self._read_more():
                return self._buffer[self._position : self._position + 1]

    def skip(self, character: str) -> bool:
        found = self.peek() == character
        self._position += found
        return found

    def records(self, depth: int) -> Iterator[tuple[Any, Origin]]:
        if depth > _MAX_WRAPPERS:
            raise InputError("the lists here are nested too deeply", self._origin())
        if self.skip("["):
            while not self.skip("]"):
                yield from self.records(depth + 1)
                if not self.skip(",") and self.peek() != "]":
                    raise self._expected("a comma or ]")
        elif wrapper := self._wrapper():
            self._advance(wrapper.end())
            yield from self.records(depth + 1)
            yield from self._rest_of_wrapper(depth)
        else:
            origin = self._origin()
            yield self._value(), origin

    def _wrapper(self) -> re.Match[str] | None:
        if not _WRAPPER.match(self._buffer, self._position):
            return None
        if len(self._buffer) - self._position < min(_CHUNK, self._limit):
            self._read_more()
        # A paper may have "notes" of its own, and give its id only after them.
        with suppress(ValueError, RecursionError):
            if "id" in _DECODER.raw_decode(self._buffer, self._position)[0]:
                return None
        return _WRAPPER.match(self._buffer, self._position)

    def _rest_of_wrapper(self, depth: int) -> Iterator[tuple[Any, Origin]]:
        while self.skip(","):
            name = self._value()
            if not self.skip(":"):
                raise self._expected("a colon")
            if name in ("notes", "submissions", "papers", "pairs", "reviews", "replies"):
                yield from self.records(depth + 1)
            else:
                self._value()
        if not self.skip("}"):
            raise self._expected("a comma or }")

    def _value(self) -> Any:
        if not self.peek():
            raise self._expected("a value")
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - 16
                if not (cut and self._read_more()):
                    raise self._invalid(error) from None
            except RecursionError:
                raise InputError("the JSON here is nested too deeply", self._origin()) from None
            except ValueError:
                raise InputError("a number here has too many digits", self._origin()) from None
            else:
                self._advance(end)
                return value

    def _read_more(self) -> bool:
        held = len(self._buffer) - self._position
        if held > self._limit:
            raise InputError(
                f"the record here is longer than the limit of {self._limit:,} characters",
                self._origin(),
            )
        # Doubling keeps the retries on a long record linear in all.
        more = self._stream.read(min(max(_CHUNK, held), self._limit + 1 - held))
        if more:
            self._buffer, self._position = self._buffer[self._position :] + more, 0
        return bool(more)

    def _advance(self, position: int) -> None:
        self._line += self._buffer.count("\n", self._position, position)
        self._position = position

    def _origin(self) -> Origin:
        return Origin(self._name, self._line)

    def _expected(self, what: str) -> InputError:
        problem = f"{what} is missing" if self.peek() else "the file ends too early"
        return InputError(f"this is not valid JSON: {problem}", self._origin())

    def _invalid(self, error: json.JSONDecodeError) -> InputError:
        line = self._line + self._buffer.count("\n", self._position, error.pos)
        where = f"column {error.colno}" if line == self._line else f"line {line}"
        problem = error.msg.removesuffix(" at").lower()
        return InputError(f"this is not valid JSON: {problem} at {where}", self._origin())
