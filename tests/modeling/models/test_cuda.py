import numpy as np
import pytest
import torch

from modeling.contradiction.classifier import load_classifier
from modeling.contradiction.training import train_classifier
from modeling.device import choose_device
from modeling.encoder import Encoder
from modeling.errors import CancelledError, ModelError
from modeling.tagging.tagger import load_tagger
from modeling.tagging.training import train_tagger
from tests.modeling.models import invented

pytestmark = [
    pytest.mark.cuda,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device here"),
]


@pytest.fixture
def limit_memory():
    def limit(megabytes):
        torch.cuda.empty_cache()
        allowed = torch.cuda.memory_reserved() + megabytes * 2**20
        total = torch.cuda.get_device_properties(0).total_memory
        torch.cuda.set_per_process_memory_fraction(allowed / total)

    yield limit
    torch.cuda.set_per_process_memory_fraction(1.0)


@pytest.fixture(scope="module")
def wide_base(tmp_path_factory):
    return invented.save_tiny_model(tmp_path_factory.mktemp("wide"), intermediate_size=65536)


def test_cuda_is_chosen_and_gives_the_cpus_vectors(base, monkeypatch):
    monkeypatch.delenv("LOCKHORN_DEVICE", raising=False)
    texts = ["The paper is clear.", "very " * 200]
    on_gpu, on_cpu = Encoder(base), Encoder(base, device="cpu")
    assert choose_device() == "cuda"
    assert on_gpu.device_name == f"CUDA ({torch.cuda.get_device_name()})"
    assert on_gpu.key == on_cpu.key
    np.testing.assert_allclose(on_gpu.encode(texts), on_cpu.encode(texts), atol=2e-3)


@pytest.mark.parametrize("changes", [{"lstm_layers": 1, "epochs": 15}, {"adapter_rank": 8}])
def test_a_tagger_trained_in_mixed_precision_works_on_the_cpu(base, tmp_path, changes):
    papers, settings = invented.papers(), invented.tagger_settings(base, **changes)
    card = train_tagger(papers, papers, settings=settings, output=tmp_path, device="cuda")
    assert card.training["precision"] in ("bfloat16", "float16")
    [tagged] = load_tagger(tmp_path, device="cpu").tag(papers[:1])
    assert tagged.reviews[0].tags == papers[0].reviews[0].tags


def test_training_resumes_on_cuda(base, tmp_path):
    def cancel(step):
        if step.done == 9:
            raise CancelledError

    pairs = invented.pairs()
    how = {"settings": invented.classifier_settings(base), "output": tmp_path / "model"}
    with pytest.raises(CancelledError):
        train_classifier(pairs, pairs, device="cuda", progress=cancel, **how)
    card = train_classifier(pairs, pairs, device="cuda", resume=True, **how)
    assert card.training["resumed_at_step"] == 9
    verdicts = load_classifier(tmp_path / "model", device="cuda").predict(pairs)
    assert [verdict.label for verdict in verdicts] == [pair.label for pair in pairs]


def test_training_splits_a_batch_that_does_not_fit(wide_base, tmp_path, limit_memory):
    pairs = [
        invented.pair(pair.hypothesis + " the" * 40, pair.premise, pair.label, paper=pair.paper_id)
        for pair in invented.pairs()
    ]
    settings = invented.classifier_settings(wide_base, batch_size=48, epochs=2, learning_rate=1e-4)
    limit_memory(500)
    card = train_classifier(pairs, pairs, settings=settings, output=tmp_path, device="cuda")
    assert card.training["examples_at_once"] < 48
    assert card.training["steps"] == 2


def test_encoding_shrinks_its_batches_until_they_fit(wide_base, limit_memory):
    encoder = Encoder(wide_base, device="cuda")
    texts = [f"{number} " + "very " * 50 for number in range(500)]
    expected = encoder.encode(texts)
    batches = []
    limit_memory(200)
    found = encoder.encode(texts, progress=lambda done, total: batches.append(done))
    np.testing.assert_allclose(found, expected, atol=2e-3)
    assert batches[0] == 0
    assert len(batches) > 10


def test_a_model_too_large_for_the_gpu_is_refused_in_words(wide_base, limit_memory):
    limit_memory(0)
    with pytest.raises(ModelError, match="too little free memory"):
        [Encoder(wide_base, device="cuda") for _ in range(10)]
