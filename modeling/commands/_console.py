"""The options and the output that the model commands share."""

import argparse
import io
import sys
import time
from collections.abc import Iterable

from modeling.progress import Step

_SECONDS_BETWEEN_LINES = 5


def add_device_argument(parser: argparse.ArgumentParser) -> None:
    """Add `--device`."""
    parser.add_argument("--device", help="cpu, mps, cuda or cuda:N (default: the best one here)")


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of a command that runs a saved model."""
    parser.add_argument("--model", metavar="DIR", help="a saved model (default: the starter)")
    parser.add_argument("--exact", action="store_true", help="compute in float32, which is slower")
    add_device_argument(parser)


def positive(text: str) -> int:
    """An argparse type for a count."""
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def write_lines(lines: Iterable[str]) -> None:
    """Print results as UTF-8 with their own line ends, whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    sys.stdout.writelines(lines)


def say(message: str) -> None:
    """Tell the person, on standard error."""
    print(message, file=sys.stderr, flush=True)


class Meter:
    """Says how far long work has come, every few seconds. Short work stays silent."""

    def __init__(self, label: str = "") -> None:
        self._label = label
        self._said_at = time.monotonic()
        self._done: int | None = None

    def count(self, done: int, total: int) -> None:
        """A progress callback for running a model."""
        if self._is_due():
            say(f"{self._label}: {done / total:.0%}")

    def step(self, step: Step) -> None:
        """A progress callback for training. Whatever is not just another batch is always said."""
        is_batch, self._done = self._done == step.done - 1, step.done
        if not is_batch or self._is_due():
            say(f"[{step.done}/{step.total}] {step.message}")

    def _is_due(self) -> bool:
        if time.monotonic() - self._said_at < _SECONDS_BETWEEN_LINES:
            return False
        self._said_at = time.monotonic()
        return True
