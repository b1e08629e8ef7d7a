"""Against moto's S3 server. test_compose.py sends an upload and a release through it too."""

import io

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command

from annotation.domain import uploads, working
from annotation.domain.backups import restoring, saving
from annotation.domain.errors import RuleError
from annotation.domain.learning import storage
from annotation.domain.releases import freezing, shelf
from annotation.models import TrainedModel
from tests import servers
from tests.annotation.domain.lived_in import live_in


@pytest.fixture(scope="module")
def bucket():
    with servers.s3("of-tests") as (_, bucket):
        yield bucket


@pytest.fixture
def use(bucket, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path

    def use(**options):
        options = {"bucket_name": bucket.name} | options
        backend = {"BACKEND": "lockhorn.s3.Storage", "OPTIONS": options}
        settings.STORAGES = settings.STORAGES | {"default": backend}

    return use


@pytest.mark.django_db(transaction=True)
def test_uploads_releases_and_models_go_through_s3_and_its_backup(
    study, cast, bucket, use, tmp_path
):
    use(location="site")
    live_in(study, cast)
    release = freezing.freeze_now(study, "v1")
    upload = uploads.receive(cast.admin, [ContentFile(b'{"id": "x", "reviews": []}', "a.jsonl")])
    (tmp_path / "trained" / "inner").mkdir(parents=True)
    # Large enough to go in parts.
    (tmp_path / "trained" / "inner" / "weights").write_bytes(data := bytes(range(256)) * 40_000)
    with storage.stored(tmp_path / "trained") as weights:
        weights.model = TrainedModel.objects.create(study=study, kind="full", trained_on=1)
        weights.save()
    saving.save(backup := io.BytesIO())
    call_command("flush", interactive=False)
    use(location="moved")

    restoring.restore(backup)

    assert (storage.folder_of(weights.model) / "inner" / "weights").read_bytes() == data
    with shelf.download(study, "v1") as file:
        assert len(file.read()) == release.size
    study.jobs.exclude(kind="preview").delete()
    working.work("slow")
    assert uploads.find(cast.admin, upload.pk).preview["papers"][0]["paper_id"] == "x"
    uploads.discard(cast.admin, upload.pk)
    kept = [each.key.split("/")[1] for each in bucket.objects.filter(Prefix="moved/")]
    assert kept == ["models", "releases"]


def test_s3_fails_as_a_folder_does(cast, use):
    use()
    with pytest.raises(FileNotFoundError):
        default_storage.open("nothing")

    use(bucket_name="no-such-bucket")
    with pytest.raises(OSError, match="NoSuchBucket"):
        default_storage.listdir("")
    with pytest.raises(RuleError, match=r"could not be stored.*NoSuchBucket"):
        uploads.receive(cast.admin, [ContentFile(b"{}", "a.jsonl")])
