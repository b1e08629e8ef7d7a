import os
import sys
import tempfile
import zipfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management.base import CommandError

from annotation.domain.backups import archive, saving
from annotation.management.base import DataCommand
from annotation.management.output import write_output


class Command(DataCommand):
    help = "Write every study, account, model and release to one file. People can go on labelling."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", help="the file to write, or - for standard output")

    def prepare(self) -> None:
        """A backup changes nothing, not even a database that is due an upgrade."""

    def handle(self, *, path: str, **options: Any) -> None:
        try:
            if path == "-" or Path(path).is_fifo():
                manifest = self._to_pipe(None if path == "-" else Path(path))
            else:
                manifest = self._to_file(Path(path).resolve())
        except BrokenPipeError:
            raise
        except OSError as error:
            raise CommandError(f"Cannot back up to {path}: {error}") from error
        self.stderr.write(f"Backed up {manifest.describe()}.", style_func=str)

    def _to_pipe(self, path: Path | None) -> archive.Manifest:
        if path is None and sys.stdout.isatty():
            raise CommandError("A backup is not text. Name a file, or redirect the output.")
        with tempfile.TemporaryFile() as file:
            manifest = saving.save(file, self.show_progress)
            write_output(File(file).chunks(), path, self.stdout)
        return manifest

    def _to_file(self, path: Path) -> archive.Manifest:
        if not path.parent.is_dir():
            raise CommandError(f"Cannot back up to {path}: there is no folder {path.parent}.")
        if path.exists() and not _may_replace(path):
            raise CommandError(f"{path} exists and is not a backup. Name another file.")
        # A temporary file is for its owner alone, as confidential reviews should be.
        descriptor, draft = tempfile.mkstemp(".draft", f".{path.name}.", path.parent)
        try:
            with os.fdopen(descriptor, "w+b") as file:
                manifest = saving.save(file, self.show_progress)
                file.flush()
                os.fsync(file.fileno())
            if not manifest.studies and path.exists() and path.stat().st_size:
                _require_no_study(path)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        return manifest


def _require_no_study(path: Path) -> None:
    """A mistyped data folder, or `backup` for `restore`, must not cost the only copy."""
    with zipfile.ZipFile(path) as zipped:
        earlier = archive.read_manifest(zipped)
    if earlier.studies:
        raise CommandError(
            f"{path} holds {earlier.describe()}, but this database has none. "
            "Check LOCKHORN_DATA and DATABASE_URL, or name another file."
        )


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with zipfile.ZipFile(path) as zipped:
            return archive.MANIFEST in zipped.namelist()
    except zipfile.BadZipFile:
        return path.stat().st_size == 0
