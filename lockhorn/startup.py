"""What a server does before it starts anything, and what it says once it has."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import DatabaseError, connections
from django.urls import reverse

from annotation.domain import demo, first_run, schema
from annotation.domain.errors import RuleError


@contextmanager
def explained() -> Iterator[None]:
    """Use the database, then let it go. A failure ends the command with one line."""
    try:
        yield
    except RuleError as error:
        sys.exit(f"lockhorn: {error}")
    except DatabaseError as error:
        sys.exit(f"lockhorn: The database cannot be used: {error}")
    finally:
        connections.close_all()


def migrate() -> None:
    with explained():
        schema.migrate()


def prepare(listening_at: str, *, with_demo: bool) -> str:
    """Get the database ready, and return the greeting."""
    address = settings.SITE_URL or listening_at
    with explained():
        schema.migrate()
        passwords = demo.load() if with_demo else {}
        token = first_run.new_link()
    lines = [f"Lockhorn is running at {address}/", f"Its data is in {settings.DATA_FOLDER}", ""]
    if passwords:
        lines.append("Demo sign-ins (name and password):")
        lines += [f"  {name:<12} {password}" for name, password in passwords.items()]
        lines.append("")
    if token:
        lines += [
            "This site has no administrator yet. To become it, open this single-use link:",
            f"  {address}{reverse('set-up', args=[token])}",
            "",
        ]
    return "\n".join([*lines, "Press Ctrl-C to stop."])
