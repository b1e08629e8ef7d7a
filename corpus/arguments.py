"""The flags of every command that reads files."""

import argparse
import sys

from corpus.options import ReadOptions
from corpus.values import key


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading files")
    group.add_argument(
        "--column",
        action="append",
        type=_mapping,
        default=[],
        metavar="FIELD=NAME",
        help="read a field, such as paper_id or text, from the column of this name; repeatable",
    )
    group.add_argument(
        "--keep-confidential",
        action="store_true",
        help="keep comments to the committee, and reviewers' names and addresses",
    )
    group.add_argument("--encoding", help="the text encoding, where it is not recognised")


def read_options(namespace: argparse.Namespace) -> ReadOptions:
    """The options that the flags ask for, with warnings going to standard error."""
    columns: dict[str, list[str]] = {}
    for field, name in namespace.column:
        columns.setdefault(field, []).append(name)
    return ReadOptions(
        columns=columns,
        keep_confidential=namespace.keep_confidential,
        encoding=namespace.encoding,
        warn=_warn,
    )


def _mapping(argument: str) -> tuple[str, str]:
    field, _, name = argument.partition("=")
    if not name.strip():
        raise argparse.ArgumentTypeError("write it as FIELD=NAME, such as text=Remarks")
    return key(field), name.strip()


def _warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)
