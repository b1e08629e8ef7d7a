"""`python -m corpus convert` and `fetch`, which need neither Django nor a data folder."""

import argparse
import os
import sys
from collections.abc import Sequence

from corpus.commands import convert, fetch
from corpus.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m corpus")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in (("convert", convert), ("fetch", fetch)):
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    namespace = parser.parse_args(arguments)
    try:
        namespace.run(namespace)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:
        # `head` has seen enough. Python would complain again as it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
