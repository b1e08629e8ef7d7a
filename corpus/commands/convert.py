"""Print reviews of any known format as papers JSONL, or pairs as the pairs CSV."""

import argparse
import codecs
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import closing
from typing import IO

from corpus.arguments import add_read_arguments, read_options
from corpus.files.spool import Spool
from corpus.reading import read
from corpus.records import Pair, Paper
from corpus.writing import PAIR_COLUMNS, write_pairs, write_papers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, folder or archive")
    parser.add_argument(
        "--pairs",
        nargs="?",
        const="csv",
        choices=("csv", "jsonl"),
        help="print the pairs, even if there are papers too (as csv by default)",
    )
    add_read_arguments(parser)


def run(namespace: argparse.Namespace) -> None:
    """Print nothing until all is read, so that bad input leaves no half of a file."""
    options = read_options(namespace)
    pairs: Spool[Pair] = Spool()
    columns = dict.fromkeys(PAIR_COLUMNS)
    paper_count = pair_count = 0
    with closing(pairs), tempfile.TemporaryFile() as output:
        for record in read(namespace.paths, options=options):
            if isinstance(record, Paper):
                paper_count += 1
                _write(write_papers([] if namespace.pairs else [record]), output)
            else:
                pair_count += 1
                pairs.add("", record)
                columns |= dict.fromkeys(["annotator"] if record.annotator else [])
                columns |= dict.fromkeys(record.extra)
        if namespace.pairs or (pair_count and not paper_count):
            every = (pair for _, group in pairs.groups() for pair in group)
            _write(write_pairs(every, format=namespace.pairs or "csv", columns=[*columns]), output)
        elif pair_count:
            options.warn(f"left out {pair_count:,} rows of pairs, which --pairs prints")
        _print(output)


def _write(lines: Iterable[str], output: IO[bytes]) -> None:
    output.writelines(line.encode() for line in lines)


def _print(output: IO[bytes]) -> None:
    output.seek(0)
    # As bytes where possible, so that the result is UTF-8 whatever the locale.
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.flush()
        shutil.copyfileobj(output, sys.stdout.buffer)
    else:
        sys.stdout.writelines(codecs.iterdecode(output, "utf-8"))
    sys.stdout.flush()
