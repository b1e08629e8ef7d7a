"""What `serve` does before it starts anything, and what it says once it has."""

import sys

from django.conf import settings
from django.db import DatabaseError, connections
from django.urls import reverse

from annotation.domain import demo, first_run, schema
from annotation.domain.errors import RuleError


def prepare(address: str, *, with_demo: bool) -> str:
    """Get the database ready, and return the greeting."""
    try:
        schema.migrate()
        passwords = demo.load() if with_demo else {}
        token = first_run.new_link()
    except (RuleError, DatabaseError) as error:
        sys.exit(f"lockhorn: {error}")
    lines = [f"Lockhorn is running at {address}", f"Its data is in {settings.DATA_FOLDER}", ""]
    if passwords:
        lines.append("Demo sign-ins (name and password):")
        lines += [f"  {name:<12} {password}" for name, password in passwords.items()]
        lines.append("")
    if token:
        lines += [
            "This site has no administrator yet. To become it, open this single-use link:",
            f"  {address.rstrip('/')}{reverse('set-up', args=[token])}",
            "",
        ]
    connections.close_all()
    return "\n".join([*lines, "Press Ctrl-C to stop."])
