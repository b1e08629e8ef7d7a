import pytest

from annotation.models import User


@pytest.fixture(autouse=True)
def _own_folders(settings, tmp_path):
    """Job numbers start again with each test, and so must their folders."""
    settings.DATA_FOLDER, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"


@pytest.fixture(autouse=True)
def _no_heartbeats(monkeypatch):
    """Their thread would wait for the test's own transaction."""
    monkeypatch.setattr("annotation.domain.working._HEARTBEAT_SECONDS", 3600)


@pytest.fixture(scope="package", autouse=True)
def _one_thread():
    """Tiny batches spend their time waiting for a second thread."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture
def site_admin(cast):
    User.objects.filter(pk=cast.admin.user_id).update(is_superuser=True)
    cast.admin.user.refresh_from_db()
    return cast.admin
