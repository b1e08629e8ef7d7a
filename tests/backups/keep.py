"""Write this release's backup of invented data, which every later release must open.

Run `python -m tests.backups.keep` once for each release, and commit the two files.
"""

import os
import tempfile
import tomllib
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
PASSWORD = "of an invented account"


def keep(version):
    from django.core.files.base import ContentFile
    from django.core.management import call_command

    from annotation.domain import access, demo, schema, uploads
    from annotation.models import User

    schema.migrate()
    demo.load()
    admin = User.objects.get(username="admin")
    admin.set_password(PASSWORD)
    admin.save()
    waiting = ContentFile(b'{"id": "late", "reviews": [{"text": "Invented."}]}\n', "late.jsonl")
    uploads.receive(access.member_of(admin, "demo"), [waiting])
    call_command("release", "freeze", "demo", "v1")
    call_command("export", "demo", output=FOLDER / f"{version}.csv")
    call_command("backup", str(FOLDER / f"{version}.zip"))


if __name__ == "__main__":
    from lockhorn.cli import set_up_django

    with tempfile.TemporaryDirectory() as data:
        os.environ |= {"DJANGO_SETTINGS_MODULE": "lockhorn.settings", "LOCKHORN_DATA": data}
        for name in ("DATABASE_URL", "CELERY_BROKER_URL", "LOCKHORN_STORAGE"):
            os.environ.pop(name, None)
        set_up_django()
        project = tomllib.loads((FOLDER.parents[1] / "pyproject.toml").read_text())["project"]
        keep(project["version"])
