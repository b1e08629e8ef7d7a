"""`python -m modeling COMMAND`: the model commands, with no Django, study or server."""

import argparse
import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence

from corpus.errors import InputError
from modeling import commands
from modeling.errors import ModelError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return the exit status."""
    parser = argparse.ArgumentParser(prog="python -m modeling")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        if not found.name.startswith("_"):
            module = importlib.import_module(f"{commands.__name__}.{found.name}")
            about = module.__doc__ or ""
            own = subparsers.add_parser(
                found.name, help=about.partition("\n")[0], description=about
            )
            module.add_arguments(own)
            own.set_defaults(run_command=module.run)
    namespace = parser.parse_args(arguments)
    try:
        namespace.run_command(namespace)
        sys.stdout.flush()
    except (InputError, ModelError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return 0


if __name__ == "__main__":
    sys.exit(main())
