"""A study as it stands now, as files that `ingest` reads back."""

import importlib.util
import tempfile
from collections.abc import Iterator
from typing import IO, Literal

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.domain import access, audit, contents
from annotation.domain.batches import in_batches, short_write
from annotation.domain.errors import RuleError
from annotation.domain.snapshots import snapshot
from annotation.models import Import, Label, Member, Pair, Role, Study
from corpus.errors import InputError
from corpus.tabular import FORMATS, TEXT_FORMATS, Format, table_lines, write_table
from corpus.writing import write_papers

Content = Literal["labels", "pairs", "votes", "papers"]
CONTENTS: dict[Content, str] = {
    "labels": "final labels",
    "pairs": "all pairs",
    "votes": "votes",
    "papers": "papers",
}
MEDIA_TYPES: dict[Format, str] = {
    "csv": "text/csv; charset=utf-8",
    "jsonl": "application/jsonl; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
}
_TABLES = {"labels": contents.final_labels, "pairs": contents.all_pairs, "votes": contents.votes}


def formats_for(content: Content) -> tuple[Format, ...]:
    """The formats that can hold this, the usual one first."""
    return ("jsonl",) if content == "papers" else FORMATS


def installed_formats() -> tuple[Format, ...]:
    """All the formats, or all but Parquet where pyarrow is missing."""
    has_pyarrow = importlib.util.find_spec("pyarrow") is not None
    return tuple(name for name in FORMATS if has_pyarrow or name != "parquet")


def export(
    by: Member | Study, file_format: Format, *, content: Content = "labels"
) -> Iterator[str] | Iterator[bytes]:
    """Stream one snapshot: lines of CSV or JSONL, or blocks of bytes in the other formats.

    A member gets nothing of a paper that they are barred from. Refusals come before any output.
    """
    study, viewer = (by.study, by) if isinstance(by, Member) else (by, None)
    if viewer:
        access.require(viewer, Role.ADMIN)
    if file_format not in formats_for(content):
        raise RuleError(
            f"The {content} can be written only as {' or '.join(formats_for(content))}."
        )
    require_no_import(study)
    if viewer and content != "papers":
        reveal_labels(viewer, votes=content != "labels")
    stream: Iterator[str] | Iterator[bytes]
    if file_format in TEXT_FORMATS:
        stream = _lines(study, viewer, content, file_format)
    else:
        stream = _blocks(_spooled(study, viewer, content, file_format))
    audit.record(by, "exported", f"{CONTENTS[content]} as {file_format}")
    return stream


def require_no_import(study: Study, *, using: str | None = None) -> None:
    """An import is whole or absent, so nothing may be written out while it is being merged."""
    if Import.objects.using(using).filter(study=study, state=Import.State.PUBLISHED).exists():
        raise RuleError("An import is being stored in this study. Try again when it is done.")


def reveal_labels(member: Member, *, votes: bool) -> None:
    """An admin who also labels is no longer blind on the pairs whose labels they download."""
    if not (member.is_annotator or member.is_expert):
        return
    shown = Q(state=Pair.State.SETTLED)
    if votes:
        others = Label.objects.votes().filter(pair=OuterRef("pk")).exclude(member=member)
        shown |= Q(Exists(others.exclude(source=Label.Source.GOLD)))
    pairs: QuerySet[Pair] = access.pairs_for(member).filter(shown).exclude(reveals__member=member)
    for ids in in_batches(list(pairs.values_list("pk", flat=True)), 2000):
        with short_write():
            access.reveal(member, (Pair(pk=pair_id) for pair_id in ids))


def _lines(
    study: Study, viewer: Member | None, content: Content, file_format: Format
) -> Iterator[str]:
    with snapshot() as using:
        held = contents.Contents(study, using, viewer)
        if content == "papers":
            yield from write_papers(contents.papers(held))
        else:
            yield from table_lines(_TABLES[content](held), file_format)


def _spooled(
    study: Study, viewer: Member | None, content: Content, file_format: Format
) -> IO[bytes]:
    """These formats end with an index and may refuse a cell, so they are written whole first."""
    file = tempfile.TemporaryFile()  # noqa: SIM115  (`_blocks` closes it)
    try:
        with snapshot() as using:
            held = contents.Contents(study, using, viewer)
            write_table(_TABLES[content](held), file_format, file)
    except InputError as error:
        file.close()
        raise RuleError(f"This cannot be exported: {error}.") from None
    return file


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while block := file.read(1 << 16):
            yield block
