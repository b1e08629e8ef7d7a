import shutil
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from django.core.management.base import CommandError

from annotation.domain.backups import restoring
from annotation.management.base import DataCommand


class Command(DataCommand):
    help = "Restore a backup into an empty data folder or database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", help="the backup, or - for standard input")

    def prepare(self) -> None:
        """The backup decides which tables to make."""

    def handle(self, *, path: str, **options: Any) -> None:
        try:
            with ExitStack() as stack:
                file: IO[bytes] = (
                    sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
                )
                if not file.seekable():
                    piped, file = file, stack.enter_context(tempfile.TemporaryFile())
                    shutil.copyfileobj(piped, file)
                manifest = restoring.restore(file, self.show_progress)
        except OSError as error:
            raise CommandError(f"Cannot restore {path}: {error}") from error
        self.stderr.write(f"Restored {manifest.describe()}, of {manifest.created}.", style_func=str)
