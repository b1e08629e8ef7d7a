"""One vector for each text, however long."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from modeling.neural.batching import Batch, Progress, computing_in, mean_pool, run_batches
from modeling.neural.pieces import MARGIN, split_texts, tokenise
from modeling.neural.pretrained import token_limit


def embed(
    tokenizer: Any, model: Any, texts: Sequence[str], *, device: str, progress: Progress | None
) -> np.ndarray:
    """The mean of each text's token vectors, scaled to length one."""

    def forward(batch: Batch) -> torch.Tensor:
        with computing_in(torch.float16 if device.startswith("cuda") else None):
            return mean_pool(model(**batch).last_hidden_state, batch["attention_mask"])

    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    spans = split_texts(tokenizer, list(rows), token_limit(tokenizer, model, 256) - MARGIN)
    parts = [(row, text[start:end]) for text, row in rows.items() for start, end in spans[row]]
    pieces = tokenise(tokenizer, [part for _, part in parts])
    means = run_batches(forward, pieces, tokenizer=tokenizer, device=device, progress=progress)
    vectors = np.zeros((len(rows), model.config.hidden_size), dtype=np.float32)
    for (row, _), piece, mean in zip(parts, pieces, means, strict=True):
        vectors[row] += mean * len(piece["input_ids"])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    return vectors[[rows[text] for text in texts]]
