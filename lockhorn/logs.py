"""Log lines, as text or JSON, that quote no review and no secret link.

An exception's message may quote whatever the code was handling, so a line has its type and stack
instead. An address may hold a token or a search, so a line has its route.
"""

import json
import logging
import traceback
from datetime import UTC, datetime

from django.db import InterfaceError, OperationalError
from kombu.exceptions import OperationalError as BrokerError

# These speak of the machine, not of the data.
_QUOTABLE = (BrokerError, ImportError, InterfaceError, MemoryError, OperationalError, OSError)


class Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool, error_text: bool) -> None:
        super().__init__()
        self.as_json, self.error_text = as_json, error_text

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        message, fields = self._message(record), getattr(record, "fields", {})
        stack = self._stack(record.exc_info[1]) if record.exc_info else ""
        if self.as_json:
            line = {"time": time, "level": record.levelname, "logger": record.name}
            return json.dumps(line | {"message": message} | fields | _given(error=stack))
        words = [message, *(f"{name}={value}" for name, value in fields.items())]
        return f"{time} {record.levelname} {record.name}: {' '.join(words)}\n{stack}".rstrip()

    def _message(self, record: logging.LogRecord) -> str:
        if record.name.startswith(("django.request", "django.security")):
            match = getattr(getattr(record, "request", None), "resolver_match", None)
            return f"A request failed at {match.route if match else 'no route'}"
        if record.name == "celery.app.trace" and record.exc_info:
            return "A task failed"
        if record.name == "gunicorn.error" and record.exc_info:
            return "The web server failed"
        if isinstance(record.args, tuple) and record.args:
            return str(record.msg) % tuple(map(self._safe, record.args))
        return str(self._safe(record.msg)) if not record.args else record.getMessage()

    def _safe(self, value: object) -> object:
        if not isinstance(value, BaseException):
            return value
        name = type(value).__name__
        if self.error_text or isinstance(value, _QUOTABLE):
            return f"{name}: {value}"
        constraint = getattr(getattr(value, "diag", None), "constraint_name", None)
        return f"{name}: {constraint}" if constraint else name

    def _stack(self, error: BaseException | None) -> str:
        """The error, after those that led to it."""
        chain: list[BaseException] = []
        while error is not None and error not in chain:
            chain.insert(0, error)
            error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        return "\n".join(
            f"{''.join(traceback.format_tb(each.__traceback__))}{self._safe(each)}"
            for each in chain
        )


def _given(**fields: str) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value}
