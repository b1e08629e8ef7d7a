"""A study of invented papers, with a sign-in for each role."""

import json
from pathlib import Path

from django.conf import settings
from django.db import transaction

from annotation.domain import people, studies
from annotation.domain.demo import history, quality, reports, suggestions
from annotation.domain.errors import RuleError
from annotation.domain.importing import pipeline
from annotation.models import Role, Study, User
from corpus.reading import read

NAME = "Demo (invented reviews)"
_CAST = {
    "admin": Role.ADMIN,
    "expert": Role.EXPERT,
    "annotator-1": Role.ANNOTATOR,
    "annotator-2": Role.ANNOTATOR,
    "editor": Role.EDITOR,
}


def load() -> dict[str, str]:
    """Load the demo unless it is there, and return the passwords that were generated for it."""
    record: Path = settings.DATA_FOLDER / "demo-sign-ins.json"
    if not Study.objects.filter(name=NAME).exists():
        with transaction.atomic():
            passwords = _create()
            record.touch(mode=0o600)
            record.write_text(json.dumps(passwords))
    return dict(json.loads(record.read_text())) if record.exists() else {}


def _create() -> dict[str, str]:
    if taken := User.objects.filter(username__in=_CAST).values_list("username", flat=True).first():
        raise RuleError(
            f"The demo needs the name “{taken}”, which an account already has. "
            "Point LOCKHORN_DATA at an empty folder to try the demo there."
        )
    # On a site that is already in use, a printed password must not open the other studies.
    first_account = not User.objects.exists()
    study = studies.create_study(
        NAME, slug="demo", training_required=False, first_round_size=10, second_round_size=8
    )
    passwords = {}
    for name, role in _CAST.items():
        site_admin = first_account and role == Role.ADMIN
        user, passwords[name] = people.create_account(name, site_admin=site_admin)
        people.enrol(study, user, [role])
    folder = settings.FIXTURES_FOLDER / "demo"
    pipeline.ingest(NAME, read([folder / "papers.jsonl", folder / "votes.csv"]))
    pipeline.ingest(NAME, read([folder / "gold.csv"]), gold=True)
    for part in (history, quality, reports, suggestions):
        part.add_to_demo(study)
    return passwords
