"""Public base models, by hub name or from a folder: safetensors only, and no remote code."""

from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from modeling.errors import ModelUnavailableError

_FAILURES = (OSError, ValueError, RuntimeError, KeyError, SafetensorError)


def load_pretrained(name: str, kind: str = "AutoModel") -> tuple[Any, Any]:
    """Return the tokenizer and the model, as the transformers class named `kind`.

    The local cache is tried first, so a model that was downloaded once needs no network.
    """
    # transformers reports each unused head of a checkpoint, which is no news to our users.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    is_folder = Path(name).is_dir()
    if not is_folder and (Path(name).is_absolute() or name.startswith((".", "~"))):
        raise ModelUnavailableError(f"There is no model folder at {name}.")
    try:
        return _load(name, kind, local_files_only=True)
    except _FAILURES as error:
        if is_folder:
            raise ModelUnavailableError(
                f"The folder {name} does not hold a usable Hugging Face model with safetensors "
                f"weights: {_first_line(error)}"
            ) from error
    try:
        return _load(name, kind, local_files_only=False)
    except Exception as error:  # The hub's client raises its HTTP library's errors as well.
        raise ModelUnavailableError(
            f"The model {name} is not on this machine and could not be downloaded. Check the name "
            f"and the network, or give a folder that holds it. ({_first_line(error)})"
        ) from error


def token_limit(tokenizer: Any, model: Any, wanted: int) -> int:
    """The most tokens, up to `wanted`, that the model can read at once."""
    # RoBERTa keeps two positions for itself; XLNet has no limit and says -1.
    positions = getattr(model.config, "max_position_embeddings", -1) - 2
    return int(min(wanted, tokenizer.model_max_length, positions if positions > 0 else wanted))


def _load(name: str, kind: str, **where: bool) -> tuple[Any, Any]:
    model = getattr(transformers, kind).from_pretrained(
        name, use_safetensors=True, trust_remote_code=False, dtype=torch.float32, **where
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False, **where)
    # Given no vocabulary file, transformers makes a tokenizer that reads every word as unknown.
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
        raise ValueError("its tokenizer's files are missing")
    return tokenizer, model.eval()


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
