"""The backups of every release so far. `keep.py` makes this release's."""

import csv
import io
import subprocess
import zipfile

import pytest
from django.core.management import call_command

from annotation.domain import access, exporting, studies, working
from annotation.domain.releases import shelf
from annotation.models import User
from annotation.models.uploads import Upload
from tests.backups.keep import FOLDER, PASSWORD
from tests.deployment import deployed
from tests.factories import label_next

KEPT = sorted(FOLDER.glob("*.zip"))


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.stem)
def test_a_kept_backup_opens_and_its_study_goes_on(path, settings, client):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]

    call_command("restore", str(path))

    study = studies.find_study("demo")
    then = rows(path.with_suffix(".csv").read_text())
    now = rows("".join(exporting.export(study, "csv")))
    assert [{name: row[name] for name in then[0]} for row in now] == then
    assert client.post("/sign-in/", {"username": "admin", "password": PASSWORD}).url == "/"
    with shelf.download(study, "v1") as file:
        assert zipfile.ZipFile(file).testzip() is None
    assert label_next(access.member_of(User.objects.get(username="annotator-1"), "demo"))
    working.work("slow")
    assert Upload.objects.get().state == Upload.State.READY


@pytest.mark.django_db(transaction=True)
def test_a_study_moves_from_sqlite_to_this_database_and_back_through_a_pipe(tmp_path, capsysbinary):
    call_command("restore", str(KEPT[-1]))
    call_command("backup", "-")

    with deployed(tmp_path, DATABASE_URL="") as embedded:
        restoring = embedded.start("restore", "-", stdin=subprocess.PIPE)
        restoring.communicate(capsysbinary.readouterr().out)

        assert restoring.returncode == 0
        here = "".join(exporting.export(studies.find_study("demo"), "csv"))
        assert rows(embedded.run("export", "demo")) == rows(here) != []
