"""Download a venue or one forum from OpenReview, to a file that ingest and convert read."""

import argparse
import os
import sys
from pathlib import Path

from corpus.errors import InputError, Origin
from corpus.fetching import fetch_forum, fetch_venue
from corpus.openreview_api import Client


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--venue", help="a venue's id or address, such as ICLR.cc/2024/Conference")
    what.add_argument("--forum", help="a forum's id or address")
    parser.add_argument("--output", required=True, type=Path, help="the JSON Lines file to write")
    parser.add_argument(
        "--token-file", type=Path, help="a file that holds the token (default: $OPENREVIEW_TOKEN)"
    )
    parser.add_argument("--server", help="the address of an API server other than OpenReview's own")


def run(namespace: argparse.Namespace) -> None:
    client = Client(token=_token(namespace.token_file), server=namespace.server, report=_report)
    if namespace.venue is not None:
        count = fetch_venue(client, namespace.venue, namespace.output)
    else:
        count = fetch_forum(client, namespace.forum, namespace.output)
    _report(f"wrote {count:,} notes to {namespace.output}")


def _token(path: Path | None) -> str:
    # Never a flag of its own, since other users of a machine can see a command's arguments.
    if path is None:
        return os.environ.get("OPENREVIEW_TOKEN", "")
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"{error.strerror}".lower(), Origin(str(path))) from None


def _report(message: str) -> None:
    print(message, file=sys.stderr)
