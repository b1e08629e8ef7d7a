import itertools
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.device import choose_device
from modeling.encoder import Encoder
from modeling.errors import ModelError, ModelUnavailableError
from modeling.neural.batching import run_batches
from modeling.neural.pieces import split_texts, tokenise
from modeling.neural.pretrained import load_pretrained
from modeling.neural.speedups import trim_relative_positions
from modeling.neural.unpadded import UnpaddedDeberta, can_unpad
from tests.modeling.models import invented


@pytest.fixture(scope="module")
def encoder(base):
    return Encoder(base, device="cpu")


@pytest.fixture(scope="module")
def tokenizer(base):
    return transformers.AutoTokenizer.from_pretrained(base)


def test_a_vector_is_the_normalised_mean_of_its_tokens_whatever_the_batch(base, encoder):
    texts = ["The idea is very old.", "", "clear", "The idea is very old.", "The idea is old."]
    tokenizer, model = load_pretrained(base)
    with torch.no_grad():
        states = [model(**tokenizer(text, return_tensors="pt"))[0][0] for text in texts]
    expected = torch.nn.functional.normalize(torch.stack([own.mean(0) for own in states]))
    progress = []
    vectors = encoder.encode(texts, progress=lambda *counts: progress.append(counts))
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(vectors, expected, atol=1e-5)
    assert progress[-1] == (4, 4)
    assert encoder.encode([]).shape == (0, 32)


def test_the_end_of_a_long_text_counts(encoder):
    one, other = encoder.encode(["the " * 300 + "clear " * 50, "the " * 300 + "old " * 50])
    assert np.abs(one - other).max() > 0.01


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from([*invented.WORDS, "\U0001f600", "\n"])), st.integers(1, 9))
def test_a_texts_pieces_cover_it_and_fit(tokenizer, words, limit):
    text = " ".join(words)
    [spans] = split_texts(tokenizer, [text], limit)
    assert "".join(text[start:end] for start, end in spans) == text
    assert max(len(tokenizer.tokenize(text[start:end])) for start, end in spans) <= limit


def test_the_key_follows_the_weights_and_not_the_folder(base, encoder, tmp_path):
    assert Encoder(str(shutil.copytree(base, tmp_path / "copy"))).key == encoder.key
    other = invented.save_tiny_model(tmp_path / "other", initializer_range=0.1)
    assert Encoder(other).key != encoder.key


def test_pickled_weights_are_not_loaded(base, tmp_path):
    folder = shutil.copytree(base, tmp_path / "pickled")
    torch.save(load_pretrained(base)[1].state_dict(), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(ModelUnavailableError, match="with safetensors weights"):
        Encoder(str(folder))


def test_a_model_that_cannot_be_had_is_named(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(ModelUnavailableError, match="nobody/nothing is not on this machine and"):
        Encoder("nobody/nothing")
    with pytest.raises(ModelUnavailableError, match=r"There is no model folder at \./nothing"):
        Encoder("./nothing")


@pytest.mark.parametrize("skips_padding", [False, True])
def test_batches_shrink_until_they_fit_in_memory(tokenizer, skips_padding):
    def device_with_room_for(rows):
        def forward(batch):
            if len(batch["input_ids"]) > rows:
                raise RuntimeError("MPS backend out of memory")
            return batch["input_ids"][:, 1]

        return forward

    pieces = tokenise(tokenizer, list(itertools.islice(itertools.cycle(invented.WORDS), 50)))
    how = {"tokenizer": tokenizer, "device": "cpu", "skips_padding": skips_padding}
    found = run_batches(device_with_room_for(3), pieces, **how)
    assert found == [piece["input_ids"][1] for piece in pieces]
    with pytest.raises(ModelError, match="too little free memory"):
        run_batches(device_with_room_for(0), pieces, **how)


def deberta(folder, **changes):
    shape = {
        "relative_attention": True,
        "position_buckets": 16,
        "pos_att_type": ["p2c", "c2p"],
        "share_att_key": True,
        "position_biased_input": False,
        "num_hidden_layers": 2,
        "initializer_range": 0.3,
    }
    return load_pretrained(invented.save_tiny_model(folder, "DebertaV2", **shape | changes))[1]


@pytest.mark.parametrize("lengths", [[1], [60, 45, 44, 12, 9, 2], [3, 40, 39, 64, 3]])
def test_deberta_without_padding_gives_the_same_answers(tmp_path, lengths):
    model = deberta(tmp_path).requires_grad_(False)
    mask = (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).long()
    tokens = torch.randint(1, 20, mask.shape, generator=torch.Generator().manual_seed(0)) * mask

    assert can_unpad(model)
    expected = model(tokens, mask).last_hidden_state * mask[..., None]
    torch.testing.assert_close(UnpaddedDeberta(model)(tokens, mask), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    "change",
    [
        {"position_biased_input": True},
        {"conv_kernel_size": 3},
        {"type_vocab_size": 2},
        {"share_att_key": False},
        {"pos_att_type": ["c2p"]},
    ],
)
def test_other_kinds_of_deberta_keep_their_padding(tmp_path, change):
    assert not can_unpad(deberta(tmp_path, **change))


@pytest.mark.parametrize("length", [3, 12, 40])
def test_trimming_debertas_positions_changes_no_answer(tmp_path, length):
    model = deberta(tmp_path)
    tokens = torch.arange(length)[None] % 20
    expected = model(tokens).last_hidden_state
    trim_relative_positions(model)
    torch.testing.assert_close(model(tokens).last_hidden_state, expected)
    assert model.encoder.layer[0].attention.self.pos_ebd_size == min(length, 16)


def test_the_device_comes_from_the_argument_then_the_environment(monkeypatch):
    monkeypatch.setenv("LOCKHORN_DEVICE", " CPU ")
    assert choose_device() == "cpu"
    monkeypatch.setenv("LOCKHORN_DEVICE", "tpu")
    assert choose_device("cpu") == "cpu"
    with pytest.raises(ModelError, match=r"LOCKHORN_DEVICE is 'tpu'\. Use auto, cpu, mps"):
        choose_device()
    with pytest.raises(ModelError, match="'cuda:99', but PyTorch finds no such GPU"):
        choose_device("cuda:99")


def test_what_the_web_process_imports_does_not_import_torch():
    names = ("errors", "device", "metrics", "cards", "settings", "progress")
    commands = ("tag", "score", "train", "evaluate", "reproduce")
    modules = [*names, *(f"commands.{name}" for name in commands)]
    program = f"import sys, {', '.join(f'modeling.{name}' for name in modules)}; "
    program += "print(sorted({'torch', 'django'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_code_that_comes_with_a_model_is_not_run(base, tmp_path, monkeypatch):
    folder = shutil.copytree(base, tmp_path / "with-code")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((folder / "config.json").read_text())
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (folder / "config.json").write_text(
        json.dumps(config | {"model_type": "own", "auto_map": classes})
    )
    # Left to its default, transformers would ask.
    monkeypatch.setattr("builtins.input", lambda question: "yes")
    with pytest.raises(ModelUnavailableError, match="custom code"):
        Encoder(str(folder))
    assert not (tmp_path / "ran").exists()
