import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from annotation import migrations
from annotation.domain import first_run, schema, studies
from annotation.domain.backups import archive, restoring, saving
from annotation.domain.errors import RuleError
from annotation.domain.learning import storage
from annotation.domain.releases import freezing, shelf
from annotation.models import Label, Study, TrainedModel, User
from tests.annotation.domain.lived_in import live_in
from tests.factories import add_papers, at_once, change, label_next

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    tables = apps.get_app_config("annotation").get_models(include_auto_created=True)
    return {table: list(table.objects.order_by("pk").values_list()) for table in tables}


def saved(progress=lambda *step: None):
    file = io.BytesIO()
    saving.save(file, progress)
    return file.getvalue()


def start_afresh():
    call_command("flush", interactive=False)
    shutil.rmtree(default_storage.location, ignore_errors=True)


def restore(data):
    return restoring.restore(io.BytesIO(data))


def altered(data, **changes):
    """A sound zip file, with changes to its manifest or to the entries named in `entries`."""
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        entries = {name: source.read(name) for name in source.namelist()}
    for name, edit in changes.pop("entries", {}).items():
        entries[name] = edit(entries.get(name))
    entries[archive.MANIFEST] = json.dumps(json.loads(entries[archive.MANIFEST]) | changes)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name, content in entries.items():
            copy.writestr(name, content)
    return file.getvalue()


def test_every_row_and_file_comes_back_and_work_goes_on(study, cast, client_of, tmp_path):
    live_in(study, cast)
    change(cast.ann, hourly_rate="12.30")
    release = freezing.freeze_now(study, "v1")
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "weights").write_bytes(bytes(range(256)))
    with storage.stored(tmp_path / "model") as weights:
        weights.model = TrainedModel.objects.create(study=study, kind="full", trained_on=1)
        weights.data = b"\x00\xff"
        weights.save()
    session = client_of(cast.ann).session.session_key
    before, data = everything(), saved()
    start_afresh()
    first_run.new_link()

    restore(data)

    assert everything() == before
    folder = storage.folder_of(TrainedModel.objects.get())
    assert (folder / "weights").read_bytes() == bytes(range(256))
    with shelf.download(study, "v1") as file:
        assert file.size == release.size
    with zipfile.ZipFile(io.BytesIO(data)) as zipped:
        assert not any(session.encode() in zipped.read(name) for name in zipped.namelist())
    add_papers(study)
    lease = label_next(cast.ben)
    assert lease.pair.labels.get(member=cast.ben).pk > max(row[0] for row in before[Label])


def test_a_backup_is_of_one_moment_though_people_label_throughout(study, cast):
    add_papers(study, pairs=4)
    label_next(cast.ann)
    before = everything()

    def meanwhile(stage, done, total):
        if done in (0, total // 3, total // 2):
            [lease] = at_once(lambda: label_next(cast.ben))
            assert lease.pair

    data = saved(meanwhile)
    assert Label.objects.count() == 4
    start_afresh()
    restore(data)

    assert everything() == before


def test_a_file_that_goes_during_a_backup_makes_it_start_again(study):
    for name in ("a", "b"):
        default_storage.save(name, ContentFile(b"weights"))

    def prune(stage, done, total):
        default_storage.delete("b")
        at_once(lambda: change(study, name="Pruned"))

    data = saved(prune)
    start_afresh()

    assert restore(data).files == ["a"]
    assert Study.objects.get().name == "Pruned"


def test_a_restore_overwrites_neither_rows_nor_files(study):
    default_storage.save("uploads/a", ContentFile(b"the whole file"))
    data, path = saved(), Path(default_storage.path("uploads/a"))
    call_command("flush", interactive=False)
    User.objects.create_user("only-an-account")
    before = everything()

    with pytest.raises(RuleError, match="already holds accounts or studies"):
        restore(data)
    assert everything() == before

    User.objects.all().delete()
    path.write_bytes(b"another file")
    with pytest.raises(RuleError, match="already holds a different uploads/a"):
        restore(data)
    assert path.read_bytes() == b"another file"

    path.write_bytes(b"the who")
    restore(data)
    assert path.read_bytes() == b"the whole file"


def test_a_bad_backup_is_named_as_such_and_leaves_nothing(study, cast, tmp_path):
    default_storage.save("uploads/a", ContentFile(b"some stored bytes"))
    data = saved()
    start_afresh()
    empty, members = everything(), "tables/annotation_member.jsonl"

    def with_members(edit):
        return altered(data, entries={members: edit})

    def of_no_study(text):
        names, *rows = map(json.loads, text.splitlines())
        rows[0][names.index("study_id")] = 99999
        return b"".join(json.dumps(line).encode() + b"\n" for line in [names, *rows])

    def with_file(name):
        return altered(data, files=[name], entries={f"files/{name}": lambda _: b"x"})

    for bad, message in [
        (b"", "not a Lockhorn backup"),
        (data[:-100], "damaged or cut short"),
        (data.replace(b"some stored", b"same stored"), "files/uploads/a fails its checksum"),
        (altered(data, version=2), "A newer Lockhorn"),
        (altered(data, migrations=[["annotation", "9999_later"]]), "A newer Lockhorn"),
        (altered(data, migrations=[]), "tables are not those of its migrations"),
        (altered(data, files=7), "malformed"),
        (altered(data, files=["gone"]), "files/gone is missing"),
        (with_file("../escaped"), "outside the storage"),
        (with_file(str(tmp_path / "escaped")), "outside the storage"),
        (with_members(lambda text: text[:-9]), "in annotation_member"),
        (with_members(lambda text: text[: text.rindex(b"\n", 0, -1) + 1]), "6 rows of 7"),
        (with_members(lambda text: text.replace(b'"name"', b'"x); --"')), "its columns"),
        (with_members(of_no_study), "damaged"),
    ]:
        with pytest.raises(RuleError, match=message):
            restore(bad)
        assert not default_storage.exists("uploads/a")

    assert everything() == empty
    assert not (tmp_path / "escaped").exists()


def test_the_file_is_private_and_whole_or_absent(study, tmp_path):
    path, other = tmp_path / "out" / "backup", tmp_path / "thesis.txt"
    path.parent.mkdir()
    other.write_text("Not a backup.")
    call_command("backup", str(path))
    first = path.read_bytes()
    studies.create_study("Second")
    Path(default_storage.location).mkdir(exist_ok=True)
    Path(default_storage.path("unreadable")).symlink_to(tmp_path / "nowhere")

    with pytest.raises(CommandError, match="unreadable"):
        call_command("backup", str(path))
    with pytest.raises(CommandError, match="exists and is not a backup"):
        call_command("backup", str(other))

    assert list(path.parent.iterdir()) == [path]
    assert (path.read_bytes(), other.read_text()) == (first, "Not a backup.")
    assert path.stat().st_mode & 0o077 == 0


def test_an_empty_data_folder_replaces_no_backup_of_studies(study, tmp_path):
    path = tmp_path / "only.zip"
    call_command("backup", str(path))
    first = path.read_bytes()
    start_afresh()

    with pytest.raises(CommandError, match=r"holds 1 study.* this database has none"):
        call_command("backup", str(path))

    assert path.read_bytes() == first
    assert list(tmp_path.glob("*.draft")) == []


_LATER = """
from django.db import migrations, models

def fill(apps, editor):
    apps.get_model("annotation", "Study").objects.update(motto=models.F("name"))

class Migration(migrations.Migration):
    dependencies = [("annotation", "{last}")]
    operations = [
        migrations.AddField("study", "motto", models.TextField(null=True)),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
"""


@pytest.fixture
def later_release(settings, tmp_path, monkeypatch):
    """The code of a release whose migration adds a column, and fills it from another."""
    name = f"later_{tmp_path.name}"
    folder = shutil.copytree(migrations.__path__[0], tmp_path / name)
    last = max(folder.glob("0*.py")).stem
    (folder / "9999_later.py").write_text(_LATER.format(last=last))
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"annotation": name}
    yield last
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE annotation_study DROP COLUMN motto")
        cursor.execute("DELETE FROM django_migrations WHERE name = '9999_later'")


def test_a_later_release_copies_the_database_and_opens_its_backup(study, later_release, tmp_path):
    data = saved()
    assert not schema.is_current()
    schema.migrate()
    schema.migrate()

    if connection.vendor == "sqlite":
        [copy] = (tmp_path / "backups").iterdir()
        assert copy.name == f"lockhorn-at-{later_release}.sqlite3"
        with closing(sqlite3.connect(copy)) as earlier:
            [row] = earlier.execute("SELECT * FROM annotation_study")
        assert row.count("Trial") == 1

    start_afresh()
    restore(data)

    with connection.cursor() as cursor:
        cursor.execute("SELECT motto FROM annotation_study")
        assert cursor.fetchall() == [("Trial",)]
