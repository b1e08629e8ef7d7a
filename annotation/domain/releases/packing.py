"""Writing a release's files into one zip."""

import hashlib
import itertools
import json
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

from annotation.domain import contents, exporting
from annotation.domain.contents import Contents
from annotation.domain.releases import card, figures
from annotation.domain.releases.tables import KINDS, Kind
from annotation.models.releases import Release
from corpus.errors import InputError
from corpus.parquet import DTYPES
from corpus.splits import SPLITS
from corpus.tabular import write_table
from corpus.writing import write_papers

# Raise it when a file or a column changes its meaning or goes.
FORMAT = 1
NO_PARQUET = (
    "Parquet is left out, since pyarrow was not installed. "
    "To have it in later releases, run `pip install pyarrow` in Lockhorn's environment."
)


def pack(
    held: Contents, release: Release, target: IO[bytes], progress: Callable[[str, int, int], None]
) -> dict[str, Any]:
    """Write the zip, and return its manifest."""
    with zipfile.ZipFile(target, "w") as archive:
        folder = _Folder(archive, release)
        tables = {}
        for done, (name, kind) in enumerate(KINDS.items()):
            progress(f"Writing the {name.replace('_', ' ')}", done, len(KINDS) + 1)
            tables[name] = _add_table(folder, held, name, kind)
        progress("Writing the card", len(KINDS), len(KINDS) + 1)
        with folder.new("papers.jsonl") as file:
            lines = write_papers(contents.papers(held, unknown_fields=False))
            file.writelines(line.encode() for line in lines)
        manifest = {
            "format": FORMAT,
            "study": held.study.name,
            "name": release.name,
            "frozen_at": release.created_at.isoformat(timespec="seconds"),
            "formats": [name for name in folder.formats if name != "xlsx"],
            "notes": folder.notes,
            "tables": tables,
            "figures": figures.measure(held),
            "files": folder.files,
        }
        folder.add_text("README.md", card.write(manifest))
        manifest["files"] = dict(folder.files)
        folder.add_text("manifest.json", json.dumps(manifest, indent=1) + "\n")
        sums = (f"{file['sha256']}  {path}\n" for path, file in folder.files.items())
        folder.add_text("SHA256SUMS", "".join(sums))
    return manifest


class _Folder:
    """The release's one folder in the zip, with the checksum of each file so far."""

    def __init__(self, archive: zipfile.ZipFile, release: Release) -> None:
        self._archive, self._release = archive, release
        self.formats = exporting.installed_formats()
        self.files: dict[str, dict[str, Any]] = {}
        self.notes = [] if "parquet" in self.formats else [NO_PARQUET]

    @contextmanager
    def new(self, path: str) -> Iterator[IO[bytes]]:
        """A file that joins the zip unless writing it fails."""
        with tempfile.TemporaryFile() as file:
            yield file
            entry = zipfile.ZipInfo(
                f"{self._release.name}/{path}", self._release.created_at.timetuple()[:6]
            )
            entry.file_size, entry.external_attr = file.seek(0, 2), 0o644 << 16
            entry.compress_type = zipfile.ZIP_DEFLATED
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            self.files[path] = {"bytes": entry.file_size, "sha256": digest}
            file.seek(0)
            with self._archive.open(entry, "w") as packed:
                shutil.copyfileobj(file, packed)

    def add_text(self, path: str, text: str) -> None:
        with self.new(path) as file:
            file.write(text.encode())


def _add_table(folder: _Folder, held: Contents, name: str, kind: Kind) -> dict[str, Any]:
    """Each format reads the snapshot anew, so no table is ever held in memory."""
    rows = {}
    for split in SPLITS:
        # `load_dataset` refuses a split with no rows.
        if count := sum(1 for _ in kind.make(held, split).rows):
            rows[split] = count
    for split, format in itertools.product(rows, folder.formats):
        if format != "xlsx":
            with folder.new(f"{format}/{name}-{split}.{format}") as file:
                write_table(kind.make(held, split), format, file)
    table = kind.make(held, SPLITS[0])
    if kind.for_people and rows:
        every: Iterator[Sequence[object]] = (r for s in rows for r in kind.make(held, s).rows)
        try:
            with folder.new(f"{name}.xlsx") as file:
                write_table(replace(table, rows=every), "xlsx", file)
        except InputError as error:
            folder.notes.append(f"`{name}.xlsx` is left out: {error}.")
    columns = [[column, DTYPES[table.types.get(column, str)]] for column in table.columns]
    return {"columns": columns, "rows": rows}
