"""What every command that uses the database has in common."""

import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError

from annotation.domain import schema
from annotation.domain.errors import RuleError
from annotation.domain.importing import pipeline
from corpus.errors import InputError


class DataCommand(BaseCommand):
    """Prepares the data folder first, and turns a refusal into one line."""

    requires_system_checks: list[str] = []
    # Django's own flags still work, but would outnumber a command's in its help.
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except (InputError, RuleError) as error:
            raise CommandError(str(error)) from error
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error

    def prepare(self) -> None:
        schema.migrate()
        pipeline.finish_all()

    def show_progress(self, stage: str, done: int, total: int) -> None:
        if sys.stderr.isatty():
            text = f"{stage}: {done:,}" + (f" of {total:,}" if total else "")
            self.stderr.write(f"\x1b[K{text}", style_func=str, ending="\r")
