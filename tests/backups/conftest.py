import pytest


@pytest.fixture(autouse=True)
def _own_folders(settings, tmp_path):
    settings.DATA_FOLDER, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
