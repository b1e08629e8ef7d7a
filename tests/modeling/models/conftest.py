import pytest


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    from tests.modeling.models import invented

    return invented.save_tiny_model(tmp_path_factory.mktemp("base"))


@pytest.fixture(scope="session")
def tagger_folder(base, tmp_path_factory):
    from modeling.tagging.training import train_tagger
    from tests.modeling.models import invented

    folder = tmp_path_factory.mktemp("tagger")
    settings = invented.tagger_settings(base)
    train_tagger(invented.papers(), invented.papers(6), settings=settings, output=folder)
    return folder


@pytest.fixture(scope="session")
def classifier_folder(base, tmp_path_factory):
    from modeling.contradiction.training import train_classifier
    from tests.modeling.models import invented

    folder = tmp_path_factory.mktemp("classifier")
    settings = invented.classifier_settings(base)
    train_classifier(invented.pairs(), invented.pairs(), settings=settings, output=folder)
    return folder


@pytest.fixture(scope="package", autouse=True)
def _one_thread():
    """Tiny models spend their time waiting for a second thread."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)
