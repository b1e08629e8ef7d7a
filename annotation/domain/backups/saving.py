"""Writing a backup of one moment, while people go on labelling."""

import shutil
import time
import zipfile
from typing import IO

from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from annotation.domain import schema, stored_files
from annotation.domain.backups import archive, tables
from annotation.domain.backups.archive import Manifest
from annotation.domain.errors import RuleError
from annotation.domain.importing.pipeline import Progress
from annotation.domain.snapshots import snapshot

_TRIES = 5


def save(file: IO[bytes], progress: Progress = lambda *step: None) -> Manifest:
    """An older database is saved as it is, so that a backup can come before an upgrade."""
    if not MigrationRecorder(connection).applied_migrations():
        schema.migrate()
    for _ in range(_TRIES):
        try:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as zipped:
                return _fill(zipped, progress)
        except FileNotFoundError as error:
            # A file went that the snapshot may still name, such as an old model's. Take another.
            missing = error
            file.seek(0)
            file.truncate()
    raise RuleError(f"Stored files kept vanishing during the backup: {missing}")


def _fill(zipped: zipfile.ZipFile, progress: Progress) -> Manifest:
    executor = MigrationExecutor(connection)
    earlier = set(stored_files.under())
    with snapshot() as using:
        applied = list(MigrationRecorder.Migration.objects.using(using).values_list("app", "name"))
        created = timezone.now().isoformat(timespec="seconds")
        schema.refuse_newer(executor, applied)
        # Files are stored before rows rely on them, and deleted after. So the two listings
        # together have all that the snapshot needs.
        files = sorted(earlier | set(stored_files.under()))
        for done, name in enumerate(files):
            progress("Files", done, len(files))
            _add_file(zipped, name)
        state = sorted(filter(tables.is_kept, executor.loader.graph.nodes.keys() & set(applied)))
        found, counts = tables.at(executor.loader, state), dict[str, int]()
        for name, table in found.items():
            progress("Tables", len(counts), len(found))
            with zipped.open(archive.table_entry(name), "w", force_zip64=True) as entry:
                counts[name] = tables.dump(table, using, entry)
    manifest = Manifest(created, [list(each) for each in state], counts, files)
    archive.write_manifest(zipped, manifest)
    return manifest


def _add_file(zipped: zipfile.ZipFile, name: str) -> None:
    # Not compressed: weights and releases would shrink by little, and slowly.
    info = zipfile.ZipInfo(archive.file_entry(name), time.gmtime()[:6])
    with default_storage.open(name) as source, zipped.open(info, "w", force_zip64=True) as entry:
        shutil.copyfileobj(source, entry)
