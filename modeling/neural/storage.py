"""Saved models: a folder with a card and safetensors, written whole or not at all.

`weights.safetensors` holds the head and any adapters. An encoder that was itself trained lies
in `encoder/` as a Hugging Face model; otherwise the card names the public one.
"""

import os
import secrets
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from modeling.cards import CARD_FILE, Card, read_card, starter_folder
from modeling.errors import ModelError, ModelUnavailableError
from modeling.neural.network import Network
from modeling.settings import STARTER, Settings

S = TypeVar("S", bound=Settings)
HeadMaker = Callable[[S, int], nn.Module]

WEIGHTS_FILE = "weights.safetensors"
_ENCODER = "encoder"
_SHAPE = (
    "base",
    "adapter_rank",
    "architecture",
    "lstm_layers",
    "context",
    "show_aspect",
    "fast_share",
)


def check_output(output: Path) -> None:
    """Refuse, before any work is done, a place where the model could not be saved."""
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        is_free = not output.exists() or (output.is_dir() and not any(output.iterdir()))
    except OSError as error:
        raise ModelError(f"A model cannot be saved in {output}: {error.strerror}.") from error
    if not os.access(output.parent, os.W_OK):
        raise ModelError(f"A model cannot be saved in {output}: permission denied.")
    ours = {CARD_FILE, WEIGHTS_FILE, _ENCODER}
    if not is_free and not ((output / CARD_FILE).is_file() and set(os.listdir(output)) <= ours):  # noqa: PTH208
        raise ModelError(f"{output} holds something other than a saved model. Choose a new folder.")


def save_model(network: Network, card: Card, output: Path) -> None:
    """Write beside `output` and rename, replacing an earlier model there."""
    output = output.resolve()
    draft = output.with_name(f".{output.name}.{secrets.token_hex(4)}")
    earlier = draft.with_name(draft.name + ".earlier")
    try:
        _write(network, card, draft)
        if output.exists():
            output.rename(earlier)
        draft.rename(output)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"The model could not be saved in {output}: {error}") from error
    finally:
        if earlier.exists() and not output.exists():
            earlier.rename(output)
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(earlier, ignore_errors=True)


def load_network(folder: Path, settings: S, make_head: HeadMaker[S]) -> Network:
    """Rebuild the network that was saved in a folder."""
    own_encoder = (folder / _ENCODER).is_dir()
    source = str(folder / _ENCODER) if own_encoder else settings.base
    network = Network(source, settings, lambda width: make_head(settings, width))
    needed = {n for n in network.learned() if settings.adapter_rank or n.startswith("head.")}
    try:
        weights = load_file(folder / WEIGHTS_FILE)
        if set(weights) != needed:
            raise RuntimeError("its weights do not belong to its card")
        network.load_state_dict(weights, strict=False)
    except (OSError, RuntimeError, SafetensorError) as error:
        cause = " ".join(str(error).split())[:200]
        raise ModelUnavailableError(f"The model in {folder} is damaged: {cause}") from error
    network.has_own_encoder |= own_encoder
    return network


def saved_settings(card: Card, kind: type[S]) -> S:
    """The settings on a card."""
    try:
        return kind(**card.settings)
    except TypeError as error:
        raise ModelUnavailableError(f"The {card.kind}'s card is damaged: {error}") from error


def start_network(kind: str, settings: S, make_head: HeadMaker[S]) -> tuple[Network, S]:
    """The network that training starts from, and the settings that describe it."""
    folder = starter_folder(kind) if settings.base == STARTER else Path(settings.base)
    if settings.base == STARTER or (folder / CARD_FILE).is_file():
        earlier = saved_settings(read_card(folder, kind=kind), type(settings))
        shape = {name: getattr(earlier, name) for name in _SHAPE if hasattr(earlier, name)}
        settings = replace(settings, **shape)
        return load_network(folder, settings, make_head), settings
    if folder.is_dir():
        # Adapters name their base, and must find it from any working directory.
        settings = replace(settings, base=str(folder.absolute()))
    return Network(settings.base, settings, lambda width: make_head(settings, width)), settings


def write_durably(path: Path, content: bytes) -> None:
    """Write a file and wait until it is on the disk."""
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _write(network: Network, card: Card, folder: Path) -> None:
    folder.mkdir(parents=True)
    weights = {name: weight.detach().cpu() for name, weight in network.learned().items()}
    if network.has_own_encoder:
        network.encoder.save_pretrained(folder / _ENCODER)
        network.tokenizer.save_pretrained(folder / _ENCODER)
        for path in (folder / _ENCODER).iterdir():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        weights = {name: weight for name, weight in weights.items() if name.startswith("head.")}
    # Half precision halves the adapters, and moves a probability by less than a thousandth.
    weights = {n: w.half() if n.endswith((".up", ".down")) else w for n, w in weights.items()}
    write_durably(
        folder / WEIGHTS_FILE, save({n: w.contiguous().clone() for n, w in weights.items()})
    )
    write_durably(folder / CARD_FILE, card.to_json().encode())
