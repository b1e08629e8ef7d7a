import json
import shutil
from dataclasses import replace

import pytest
from safetensors.torch import load_file

from modeling.cards import read_card
from modeling.contradiction.classifier import load_classifier
from modeling.contradiction.training import train_classifier
from modeling.errors import CancelledError, ModelError, ModelUnavailableError
from modeling.settings import CLASSIFIER_PRESETS, TAGGER_PRESETS
from modeling.tagging.tagger import load_tagger
from tests.modeling.models import invented


def train(base, output, *, pairs=None, resume=False, progress=None, **changes):
    return train_classifier(
        pairs or invented.pairs(),
        invented.pairs()[:2],
        settings=invented.classifier_settings(str(base), **{"epochs": 3} | changes),
        output=output,
        device="cpu",
        resume=resume,
        progress=progress,
    )


def cancel_at(number):
    def progress(step):
        if step.done == number:
            raise CancelledError("Cancelled.")

    return progress


def files(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*.safetensors")}


def test_a_seed_decides_the_weights(base, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        train(base, tmp_path / name, seed=seed)
    assert files(tmp_path / "a") == files(tmp_path / "b") != files(tmp_path / "c")


@pytest.mark.parametrize("step", [0, 6, 8, 18])
def test_a_cancelled_run_resumes_to_the_weights_of_an_unbroken_one(base, tmp_path, step):
    train(base, tmp_path / "unbroken", patience=3)
    with pytest.raises(CancelledError):
        train(base, tmp_path / "model", patience=3, progress=cancel_at(step))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.checkpoint", "unbroken"]
    card = train(base, tmp_path / "model", patience=3, resume=True)
    assert card.training["resumed_at_step"] == step
    assert files(tmp_path / "model") == files(tmp_path / "unbroken")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "unbroken"]


@pytest.mark.parametrize("change", ["labels", "damage"])
def test_a_checkpoint_that_does_not_fit_is_not_resumed_and_it_says_so(base, tmp_path, change):
    with pytest.raises(CancelledError):
        train(base, tmp_path / "model", progress=cancel_at(4))
    pairs, steps = invented.pairs(), []
    if change == "labels":
        pairs[0] = replace(pairs[0], label="n")
    else:
        (tmp_path / "model.checkpoint").write_bytes(b"half")
    train(base, tmp_path / "model", pairs=pairs, resume=True, progress=steps.append)
    assert (steps[0].done, steps[0].total) == (0, 18)
    assert steps[0].message == (
        "Training on CPU (1 thread), in float32; no checkpoint fits these labels and settings"
    )


def test_training_stops_when_validation_stalls_and_keeps_the_best_epoch(base, tmp_path):
    card = train(base, tmp_path, epochs=40, patience=2)
    scores = card.training["validation_average_precision"]
    assert card.training["kept_epoch"] == scores.index(max(scores)) + 1 == len(scores) - 2


def test_adapters_are_saved_without_their_base_and_can_be_trained_further(base, tmp_path):
    train(base, tmp_path / "first", adapter_rank=4)
    card = train(tmp_path / "first", tmp_path / "second", learning_rate=0, head_learning_rate=0)
    assert (card.settings["base"], card.settings["adapter_rank"]) == (base, 4)
    assert card.training["started_from"] == str(tmp_path / "first")
    assert list(files(tmp_path / "second")) == ["weights.safetensors"]
    assert files(tmp_path / "second") == files(tmp_path / "first")
    assert not any("frozen" in name for name in load_file(tmp_path / "first/weights.safetensors"))


def test_adapters_find_their_base_from_another_working_directory(base, tmp_path, monkeypatch):
    shutil.copytree(base, tmp_path / "encoder")
    monkeypatch.chdir(tmp_path)
    card = train("./encoder", tmp_path / "model", adapter_rank=4, epochs=1)
    assert card.settings["base"] == str(tmp_path / "encoder")


def test_a_fully_trained_model_needs_nothing_outside_its_folder(tmp_path):
    train(invented.save_tiny_model(tmp_path / "base"), tmp_path / "model")
    before = load_classifier(tmp_path / "model").predict(invented.pairs())
    shutil.rmtree(tmp_path / "base")
    (tmp_path / "model").rename(tmp_path / "moved")
    assert load_classifier(tmp_path / "moved").predict(invented.pairs()) == before


def test_a_model_is_replaced_only_by_a_finished_one(base, tmp_path):
    train(base, tmp_path / "model", seed=1)
    with pytest.raises(CancelledError):
        train(base, tmp_path / "model", seed=2, progress=cancel_at(18))
    assert read_card(tmp_path / "model").settings["seed"] == 1
    train(base, tmp_path / "model", seed=2)
    assert read_card(tmp_path / "model").settings["seed"] == 2
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_folder_with_other_files_is_never_replaced(base, tmp_path):
    (tmp_path / "thesis.tex").write_text("years of work")
    with pytest.raises(ModelError, match="holds something other than a saved model"):
        train(base, tmp_path)
    with pytest.raises(ModelError, match="cannot be saved in"):
        train(base, tmp_path / "thesis.tex" / "model")
    assert (tmp_path / "thesis.tex").read_text() == "years of work"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("card.json", None, "is not a saved Lockhorn model: it has no card.json"),
        ("card.json", "{", "card.json is damaged"),
        ("card.json", {"format": 2}, "saved by a newer Lockhorn, in format 2"),
        ("card.json", {"calibration": {}}, "no usable calibration for contradiction"),
        ("card.json", {"settings": {}}, "card is damaged"),
        ("weights.safetensors", "half", "is damaged"),
        ("weights.safetensors", None, "is damaged"),
        ("encoder/model.safetensors", "half", "does not hold a usable Hugging Face model"),
        ("encoder/tokenizer.json", None, "does not hold a usable Hugging Face model"),
    ],
)
def test_a_damaged_model_gets_one_message(classifier_folder, tmp_path, name, content, message):
    path = shutil.copytree(classifier_folder, tmp_path / "model") / name
    if isinstance(content, dict):
        content = json.dumps(json.loads(path.read_text()) | content)
    path.unlink() if content is None else path.write_text(content)
    with pytest.raises(ModelUnavailableError, match=message):
        load_classifier(tmp_path / "model")


def test_one_kind_of_model_is_not_loaded_as_the_other(classifier_folder):
    with pytest.raises(ModelUnavailableError, match="holds a classifier, but a tagger is needed"):
        load_tagger(classifier_folder)


@pytest.mark.parametrize(
    "change", [{"epochs": 0}, {"learning_rate": float("nan")}, {"dropout": 1}, {"context": "all"}]
)
def test_a_setting_out_of_range_is_named(change):
    with pytest.raises(ModelError, match=f"The setting {next(iter(change))} must be"):
        replace(TAGGER_PRESETS["study"], **change)


def test_the_paper_presets_are_appendix_c():
    tagger, pairs = TAGGER_PRESETS["paper"], CLASSIFIER_PRESETS["paper"]
    assert (tagger.batch_size, tagger.dropout, tagger.epochs) == (16, 0.5, 15)
    assert (tagger.head_learning_rate, tagger.weight_decay) == (1e-3, 1e-3)
    assert (pairs.batch_size, pairs.max_length, pairs.dropout) == (16, 280, 0.1)
    assert (pairs.learning_rate, pairs.optimiser, tagger.optimiser) == (1e-5, "adam", "adam")
