"""A venue or a forum from OpenReview, saved as one note a line.

A download grows in `OUTPUT.partial`, and `OUTPUT.progress` says how far it is whole. The same
call goes on from there, and the output appears only once it is complete.
"""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any
from urllib.parse import parse_qs

from corpus.errors import InputError, Origin
from corpus.openreview_api import Client, FetchError
from corpus.values import text

_PAGE = 1000
# Version 1 moves a paper to another invitation when it is withdrawn or rejected unread.
_V1_LEFT = ("Withdrawn_Submission", "Desk_Rejected_Submission")


@dataclass(frozen=True, slots=True)
class _Query:
    server: str
    parameters: dict[str, str]


@dataclass(slots=True)
class _Progress:
    queries: list[dict[str, Any]] = field(default_factory=list)
    query: int = 0
    after: str = ""
    notes: int = 0
    size: int = 0
    format_version: int = 1


def fetch_venue(client: Client, venue: str, output: Path) -> int:
    """Save every submission of a venue with its replies, and return how many there are."""
    venue = _id_in(venue)
    groups = client.get(client.v2, "groups", id=venue)
    if groups and groups[0].get("domain"):
        content = groups[0].get("content")
        named = content.get("submission_id") if isinstance(content, dict) else None
        invitation = text(named.get("value")) if isinstance(named, dict) else ""
        server, invitations = client.v2, [invitation or f"{venue}/-/Submission"]
    else:
        # Where papers are blinded, `Submission` holds the originals, which have no reviews.
        usual = (f"{venue}/-/{name}" for name in ("Blind_Submission", "Submission", "submission"))
        first = next((i for i in usual if _exists(client, client.v1, invitation=i)), None)
        if first is None:
            raise FetchError(f"OpenReview shows this account no submissions to {venue}")
        server, invitations = client.v1, [first, *(f"{venue}/-/{name}" for name in _V1_LEFT)]
    queries = [_Query(server, {"invitation": name, "details": "replies"}) for name in invitations]
    return _download(client, queries, output, what=f"submissions to {venue}")


def fetch_forum(client: Client, forum: str, output: Path) -> int:
    """Save a submission and its replies, and return how many notes that is."""
    forum = _id_in(forum)
    server = client.v2 if _exists(client, client.v2, forum=forum) else client.v1
    return _download(client, [_Query(server, {"forum": forum})], output, what=f"forum {forum}")


def _id_in(given: str) -> str:
    """An id, given alone or in the address of its page."""
    query = parse_qs(given.partition("?")[2].partition("#")[0])
    if found := query.get("id", [given])[0].strip().rstrip("/"):
        return found
    raise FetchError("the id of the venue or forum is empty")


def _exists(client: Client, server: str, **query: str) -> bool:
    return bool(client.get(server, "notes", **query, limit=1))


def _download(client: Client, queries: list[_Query], output: Path, *, what: str) -> int:
    if output.is_dir():
        raise InputError("this is a folder; name a file to write", Origin(str(output)))
    partial, record = (Path(f"{output}.{suffix}") for suffix in ("partial", "progress"))
    progress = _resumed(record, partial, queries)
    if progress.notes:
        client.report(f"going on after the {progress.notes:,} notes fetched before")
    try:
        with open(partial, "ab", opener=_private) as file:
            file.truncate(progress.size)
            for page in _pages(client, queries, progress):
                _append(page, file, progress)
                record.write_text(json.dumps(asdict(progress)))
                client.report(f"{progress.notes:,} notes")
        record.unlink(missing_ok=True)
        if progress.notes:
            partial.replace(output)
            return progress.notes
    except FetchError as error:
        if progress.notes:
            kept = f"{progress.notes:,} notes are kept, and the same command goes on from there"
            raise FetchError(f"{error.cause}. {kept}") from None
        partial.unlink()
        raise
    except OSError as error:
        raise InputError(f"{error.strerror}".lower(), Origin(str(output))) from None
    partial.unlink()
    raise FetchError(f"OpenReview shows this account no {what}")


def _pages(
    client: Client, queries: list[_Query], progress: _Progress
) -> Iterator[list[dict[str, Any]]]:
    """Yield pages, each once `progress` points past it."""
    while progress.query < len(queries):
        query = queries[progress.query]
        cursor = {"after": progress.after} if progress.after else {}
        page = client.get(
            query.server, "notes", **query.parameters, sort="id", limit=_PAGE, **cursor
        )
        # A short page is not the last: the server may hold pages to less than was asked.
        if not page:
            progress.query, progress.after = progress.query + 1, ""
        elif text(page[-1]["id"]) == progress.after:
            raise FetchError("OpenReview sent the same page twice")
        else:
            progress.after = text(page[-1]["id"])
            yield page


def _append(page: list[dict[str, Any]], file: IO[bytes], progress: _Progress) -> None:
    file.writelines(json.dumps(note).encode() + b"\n" for note in page)
    file.flush()
    os.fsync(file.fileno())
    progress.notes, progress.size = progress.notes + len(page), file.tell()


def _resumed(record: Path, partial: Path, queries: list[_Query]) -> _Progress:
    """How far the same download came before. Anything doubtful starts afresh."""
    fresh = _Progress([asdict(query) for query in queries])
    try:
        earlier = _Progress(**json.loads(record.read_text()))
        is_usable = earlier.queries == fresh.queries and earlier.size <= partial.stat().st_size
    except (OSError, TypeError, ValueError):
        return fresh
    return earlier if is_usable else fresh


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
