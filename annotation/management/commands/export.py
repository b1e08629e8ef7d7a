from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.management.base import CommandError

from annotation.domain import exporting, studies
from annotation.management.base import DataCommand


class Command(DataCommand):
    help = "Write the pairs of a study that have a final label."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--format", choices=exporting.FORMATS, help="default: csv")
        parser.add_argument("--output", type=Path, help="default: standard output")

    def handle(self, *, study: str, output: Path | None, **options: Any) -> None:
        by_name = output and output.suffix.lower().removeprefix(".")
        file_format = options["format"] or (by_name if by_name in exporting.FORMATS else "csv")
        lines = exporting.export(studies.find_study(study), file_format)
        if output is None:
            for line in lines:
                self.stdout.write(line, ending="")
            return
        try:
            _write_whole(output, lines)
        except OSError as error:
            raise CommandError(f"Cannot write {output}: {error.strerror}") from error


def _write_whole(path: Path, lines: Iterable[str]) -> None:
    """Leave an earlier file as it was unless the new one is complete."""
    # A pipe or a device is written to, not replaced.
    special = path.exists() and not path.is_file()
    draft = path if special else path.resolve().with_name(f".{uuid4().hex}.draft")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(lines)
        if not special:
            draft.replace(path.resolve())
    finally:
        if not special:
            draft.unlink(missing_ok=True)
