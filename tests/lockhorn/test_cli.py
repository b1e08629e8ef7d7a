import sys
import tomllib

import pytest
from django.db import OperationalError

from annotation.models import User
from lockhorn import cli
from tests.deployment import ROOT


@pytest.fixture
def lockhorn(monkeypatch, capsys, transactional_db):
    """Run the command in this process, and return its status and all that it said."""
    # `main` sets this variable, and the tests' own value must come back.
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")
    # Setting Django up again would replace the handlers through which tests read the log.
    monkeypatch.setattr(cli, "set_up_django", lambda: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["lockhorn", *arguments])
        try:
            status = cli.main() or 0
        except SystemExit as ending:
            status = ending.code
        said = "".join(capsys.readouterr())
        return (1, f"{said}{status}\n") if isinstance(status, str) else (status, said)

    return run


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("release list none", "There is no study called “none”. The studies are: none yet."),
        ("backup /no/such.zip", "Cannot back up to /no/such.zip: there is no folder /no."),
        ("changepassword nobody", "user 'nobody' does not exist"),
        ("detcet", "There is no command 'detcet'. Did you mean detect?"),
        ("help zzz", "There is no command 'zzz'. `lockhorn --help` lists them."),
    ],
)
def test_every_refusal_is_one_line_under_the_commands_name(lockhorn, arguments, message):
    assert lockhorn(*arguments.split()) == (1, f"lockhorn: {message}\n")


def test_djangos_commands_name_a_database_that_cannot_be_used(lockhorn, monkeypatch):
    def fail(*arguments):
        raise OperationalError("no such table")

    monkeypatch.setattr(User._default_manager, "using", fail)

    said = "lockhorn: The database cannot be used: no such table\n"
    assert lockhorn("changepassword", "ann") == (1, said)


def test_the_version_is_lockhorns_and_not_djangos(lockhorn):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]

    assert lockhorn("--version") == (0, f"{version}\n")


@pytest.mark.parametrize(("name", "flag"), [("convert", "--column"), ("export", "--content")])
def test_help_shows_any_commands_own_flags(lockhorn, name, flag):
    status, said = lockhorn("help", name)

    assert (status, flag in said, "--pythonpath" in said) == (0, True, False)
