"""Bringing the database up to date."""

import fcntl

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from annotation.domain.errors import RuleError


def migrate() -> None:
    """Apply any new migrations. Commands that start together take turns."""
    with (settings.DATA_FOLDER / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if any(
            key[0] == "annotation" and key not in loader.graph for key in loader.applied_migrations
        ):
            raise RuleError("A newer Lockhorn has used this database. Upgrade before opening it.")
        if executor.migration_plan(loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
