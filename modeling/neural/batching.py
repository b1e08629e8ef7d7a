"""Running a model over many pieces: by length, with little padding, and within memory."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from modeling.errors import ModelError
from modeling.neural.pieces import Piece

Batch = dict[str, torch.Tensor]
Progress = Callable[[int, int], None]

# A CPU is quickest while a batch stays in its cache; a GPU, when it is given a lot at once.
_TOKENS_PER_BATCH = {"cpu": 768, "mps": 8192, "cuda": 32768}
_MOST_PADDING = {"cpu": 0.15, "mps": 0.5, "cuda": 1.0}
_NO_MEMORY = (
    "The device has too little free memory for this model. Free some, or set LOCKHORN_DEVICE=cpu."
)


def move(model: torch.nn.Module, device: str) -> None:
    """Put a model's weights on a device."""
    try:
        model.to(device)
    except RuntimeError as error:
        if is_out_of_memory(error):
            raise ModelError(_NO_MEMORY) from error
        raise


@contextmanager
def computing_in(precision: torch.dtype | None) -> Iterator[None]:
    """Mixed precision on CUDA. None is plain float32, on any device."""
    if precision is None:
        yield
        return
    # Not cuDNN's attention, which plans anew for each shape, while our batches all differ.
    kernels = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
    with torch.autocast("cuda", precision), sdpa_kernel(kernels):
        yield


def pad(pieces: Sequence[Piece], *, tokenizer: Any, device: str) -> Batch:
    """Stack pieces into tensors, padded on the right to the longest."""
    width = max(len(piece["input_ids"]) for piece in pieces)
    batch = {}
    for name in pieces[0]:
        filler = (tokenizer.pad_token_id or 0) if name == "input_ids" else 0
        rows = np.full((len(pieces), width), filler, dtype=np.int64)
        for row, piece in zip(rows, pieces, strict=True):
            row[: len(piece[name])] = piece[name]
        batch[name] = torch.from_numpy(rows).to(device)
    return batch


def mean_pool(states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """Average each row's token vectors where its mask is set."""
    weights = mask.unsqueeze(-1).float()
    return (states * weights).sum(1) / weights.sum(1).clamp(min=1)


def is_out_of_memory(error: RuntimeError) -> bool:
    """CUDA has an error class for this; MPS and some CUDA libraries only say so."""
    signs = ("out of memory", "ALLOC_FAILED")
    return isinstance(error, torch.OutOfMemoryError) or any(sign in str(error) for sign in signs)


def run_batches(
    forward: Callable[[Batch], torch.Tensor],
    pieces: Sequence[Piece],
    *,
    tokenizer: Any,
    device: str,
    progress: Progress | None = None,
    skips_padding: bool = False,
) -> list[np.ndarray]:
    """Return `forward`'s float32 row for each piece. Batches shrink when memory runs out.

    `skips_padding` says that `forward` spends no time on padding, so any lengths may share a batch.
    """
    kind = torch.device(device).type
    lengths = [len(piece["input_ids"]) for piece in pieces]
    # Longest first, so that a lack of memory shows at once. Ties go by content, so that the
    # batches are the same in whatever order the pieces came.
    order = sorted(range(len(pieces)), key=lambda i: (-lengths[i], pieces[i]["input_ids"]))
    results: dict[int, np.ndarray] = {}
    budget = _TOKENS_PER_BATCH[kind]
    while (done := len(results)) < len(order):
        width = max(lengths[order[done]], 1)
        if skips_padding:
            totals = np.cumsum([lengths[i] for i in order[done : done + budget]])
            chosen = order[done : done + max(int((totals <= budget).sum()), 1)]
        else:
            shortest = width * (1 - _MOST_PADDING[kind]) - 2
            rows = order[done : done + max(budget // width, 1)]
            chosen = [i for i in rows if lengths[i] >= shortest]
        try:
            with torch.inference_mode():
                batch = pad([pieces[i] for i in chosen], tokenizer=tokenizer, device=device)
                results.update(zip(chosen, forward(batch).float().cpu().numpy(), strict=True))
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            if len(chosen) == 1:
                raise ModelError(_NO_MEMORY) from error
            budget = min(budget, len(chosen) * width) // 2
        if progress:
            progress(len(results), len(order))
    return [results[i] for i in range(len(pieces))]
