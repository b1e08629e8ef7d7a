"""The `lockhorn` command."""

import argparse
import difflib
import importlib
import io
import os
import re
import sys
import tomllib

from corpus.errors import InputError
from lockhorn import paths
from modeling.errors import ModelError

# These start Django themselves, or need no study and so leave it and the data folder alone.
_STANDALONE = {
    **{name: f"lockhorn.{name}" for name in ("serve", "web", "worker")},
    **{name: f"corpus.commands.{name}" for name in ("convert", "fetch")},
    **{
        name: f"modeling.commands.{name}"
        for name in ("detect", "tag", "score", "train", "evaluate", "reproduce", "simulate")
    },
}

_USAGE = """\
usage: lockhorn COMMAND [--help]
       lockhorn --version

  serve       Run the web server and the workers
  web         Run the web server alone
  worker      Run the workers of some queues alone
  backup      Write everything to one file, while people go on labelling
  restore     Restore a backup into an empty data folder or database

Studies
  ingest      Read papers, pairs or votes into a study
  member      Give a person roles in a study
  token       Print a new API token for an account
  agreement   Print Cohen's kappa between a study's annotators
  export      Write a study's final labels, pairs, votes or papers
  release     Freeze, list, get or compare a study's dataset releases

Files, with no study or server
  detect      Report where each paper's reviewers contradict each other
  convert     Print any review format as papers JSONL
  fetch       Download a venue or a forum from OpenReview
  tag         Tag each sentence's aspects and sentiments
  score       Give each pair its probability of contradiction
  train       Train a tagger or a pair classifier
  evaluate    Measure a model on labelled files
  reproduce   Rebuild Tables 2 and 3 of the paper
  simulate    Replay the queue's ranking on labelled pairs

Django's own commands, such as changepassword, work too.
"""


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "lockhorn.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Results are files, so their bytes must not depend on the terminal.
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    try:
        _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except (InputError, ModelError) as error:
        sys.exit(f"lockhorn: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Stop Python from flushing into it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _dispatch(arguments: list[str]) -> None:
    match arguments:
        case [] | ["help" | "-h" | "--help"]:
            print(_USAGE, end="")
        case ["version" | "--version"]:
            print(_version())
        case ["help", name] if not name.startswith("-"):
            _dispatch([name, "--help"])
        case [name, *rest] if name in _STANDALONE:
            command = importlib.import_module(_STANDALONE[name])
            parser = argparse.ArgumentParser(f"lockhorn {name}", description=command.__doc__)
            command.add_arguments(parser)
            command.run(parser.parse_args(rest))
        case [name, *rest]:
            _run_in_django(name, rest)


def _run_in_django(name: str, arguments: list[str]) -> None:
    from django.core.management import CommandError, execute_from_command_line, get_commands
    from django.db import DatabaseError

    set_up_django()
    if name in get_commands():
        # With this flag Django raises a refusal, and does not print it under its own prefix.
        line = [name, "--traceback", *arguments]
    elif name == "help":
        line = [name, *arguments]
    else:
        close = difflib.get_close_matches(name, re.findall(r"^  (\w+)", _USAGE, re.MULTILINE), 1)
        hint = f"Did you mean {close[0]}?" if close else "`lockhorn --help` lists them."
        sys.exit(f"lockhorn: There is no command {name!r}. {hint}")
    try:
        execute_from_command_line(["lockhorn", *line])
    except (CommandError, DatabaseError) as error:
        if "--traceback" in arguments:
            raise
        cause = "" if isinstance(error, CommandError) else "The database cannot be used: "
        print(f"lockhorn: {cause}{error}", file=sys.stderr)
        sys.exit(getattr(error, "returncode", 1))


def _version() -> str:
    # `bin/lockhorn` runs a checkout, which is not installed.
    project = paths.ASSETS / "pyproject.toml"
    if project.exists():
        return str(tomllib.loads(project.read_text("utf-8"))["project"]["version"])
    from importlib import metadata

    return metadata.version("lockhorn")


def set_up_django() -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"lockhorn: {error}")
    importlib.import_module("lockhorn.celery")
