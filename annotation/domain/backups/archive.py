"""The backup as a zip file, with a manifest that says what it holds."""

import dataclasses
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

from annotation.domain.errors import RuleError
from annotation.domain.importing.merging import counted

VERSION = 1
MANIFEST = "lockhorn-backup.json"
NEWER = "A newer Lockhorn made this backup. Upgrade, then restore it."


class DamagedError(RuleError):
    def __init__(self, cause: object) -> None:
        super().__init__(f"The backup is damaged, so nothing was restored: {cause}.")


@dataclass(frozen=True)
class Manifest:
    created: str
    # Each as [app, name]. The tables have the shape that these migrations give.
    migrations: list[list[str]]
    # Each table's number of rows.
    tables: dict[str, int]
    files: list[str]
    version: int = VERSION

    @property
    def studies(self) -> int:
        return self.tables.get("annotation_study", 0)

    def describe(self) -> str:
        return (
            f"{self.studies:,} {'study' if self.studies == 1 else 'studies'}, "
            f"{counted(self.tables.get('annotation_label', 0), 'labels')} and "
            f"{counted(len(self.files), 'stored files')}"
        )


def table_entry(table: str) -> str:
    return f"tables/{table}.jsonl"


def file_entry(name: str) -> str:
    return f"files/{name}"


def write_manifest(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    archive.writestr(MANIFEST, json.dumps(dataclasses.asdict(manifest), indent=1))


def read_manifest(archive: zipfile.ZipFile) -> Manifest:
    return _parse(json.loads(archive.read(MANIFEST)))


@contextmanager
def opened(file: IO[bytes]) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    """Open a backup, having checked every entry against its checksum."""
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise RuleError("This is not a Lockhorn backup, or it is damaged or cut short.") from None
    with archive:
        if MANIFEST not in archive.namelist():
            raise RuleError(f"This zip file is not a Lockhorn backup: it has no {MANIFEST}.")
        try:
            if entry := archive.testzip():
                raise DamagedError(f"{entry} fails its checksum")
            manifest = read_manifest(archive)
        # zipfile raises RuntimeError for an entry that claims to be encrypted.
        except (zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
            raise DamagedError(error) from error
        wanted = {*map(table_entry, manifest.tables), *map(file_entry, manifest.files)}
        if missing := wanted - set(archive.namelist()):
            raise DamagedError(f"{min(missing)} is missing")
        yield archive, manifest


def _parse(fields: Any) -> Manifest:
    match fields:
        case {"version": int(version)} if version > VERSION:
            raise RuleError(NEWER)
        case {
            "version": int(),
            "created": str(created),
            "migrations": list(migrations),
            "tables": dict(tables),
            "files": list(files),
        } if (
            _texts(files)
            and all(_texts(each) and len(each) == 2 for each in migrations)
            and all(isinstance(rows, int) for rows in tables.values())
        ):
            for name in files:
                if {"", ".", ".."} & set(name.split("/")) or "\\" in name or not name.isprintable():
                    raise DamagedError(f"the file {name!r} would lie outside the storage")
            return Manifest(created, migrations, tables, files)
    raise DamagedError(f"{MANIFEST} is malformed")


def _texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)
