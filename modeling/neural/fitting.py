"""The training loop: seeded, resumable, and stopping early."""

import hashlib
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from modeling.device import describe_device
from modeling.neural.checkpoints import State, load_checkpoint, save_checkpoint
from modeling.neural.network import Network
from modeling.neural.stepping import Example, Stepper
from modeling.progress import Step, TrainingProgress
from modeling.settings import Settings

_CHECKPOINT_SECONDS = 120
_BATCHES_SORTED_TOGETHER = 20


def fit(
    network: Network,
    examples: Sequence[Example],
    *,
    settings: Settings,
    device: str,
    validate: Callable[[], float],
    checkpoint: Path,
    resume: bool,
    progress: TrainingProgress | None,
) -> dict[str, Any]:
    """Leave the network with its best epoch's weights, and return the card's `training` part."""
    precision = network.prepare_training(device)
    per_epoch = -(-len(examples) // settings.batch_size)
    total = per_epoch * settings.epochs
    stepper = Stepper(network, settings, precision=precision, steps=total)
    run = _digest(settings, examples)
    resumed = load_checkpoint(checkpoint, run, network, stepper.optimiser) if resume else None
    state = resumed or State(run)
    first_step, saved_at = state.step, time.monotonic()

    def report(message: str) -> None:
        nonlocal saved_at
        try:
            if progress:
                progress(Step(state.step, total, message))
        except BaseException:
            save_checkpoint(checkpoint, state, network, stepper.optimiser)
            raise
        if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            save_checkpoint(checkpoint, state, network, stepper.optimiser)
            saved_at = time.monotonic()

    action = "Resuming" if resumed else "Training"
    note = "; no checkpoint fits these labels and settings" if resume and not resumed else ""
    report(f"{action} on {describe_device(device)}, in {precision}{note}")
    while len(state.scores) < settings.epochs and not _has_stalled(state, settings):
        epoch = len(state.scores)
        name = f"Epoch {epoch + 1} of {settings.epochs}"
        for batch in _batches(examples, settings, epoch)[state.step - epoch * per_epoch :]:
            # A seed for each step gives a resumed run the dropout of an unbroken one.
            torch.manual_seed(hash((settings.seed, state.step)) % 2**32)
            loss = stepper.step(batch, state.step)
            state.step += 1
            report(f"{name}: loss {loss:.3f}")
        state.scores.append(validate())
        if settings.patience and _best_epoch(state) == epoch + 1:
            state.best = {n: w.detach().to("cpu", copy=True) for n, w in network.learned().items()}
        report(f"{name}: validation average precision {state.scores[-1]:.1%}")

    network.load_state_dict(state.best, strict=False)
    return {
        "device": describe_device(device),
        "precision": precision,
        "examples_at_once": stepper.part_size,
        "resumed_at_step": first_step,
        "steps": state.step,
        "dropped_steps": stepper.dropped_steps,
        "kept_epoch": _best_epoch(state) if settings.patience else settings.epochs,
        "validation_average_precision": state.scores,
    }


def _best_epoch(state: State) -> int:
    return int(np.argmax(state.scores)) + 1


def _has_stalled(state: State, settings: Settings) -> bool:
    if not (settings.patience and state.scores):
        return False
    return len(state.scores) - _best_epoch(state) >= settings.patience


def _batches(examples: Sequence[Example], settings: Settings, epoch: int) -> list[list[Example]]:
    """Random batches of examples with much the same length, so that little is padding."""
    random = np.random.default_rng([settings.seed, epoch])
    shuffled = [examples[i] for i in random.permutation(len(examples))]
    size, span = settings.batch_size, settings.batch_size * _BATCHES_SORTED_TOGETHER
    batches = []
    for start in range(0, len(shuffled), span):
        alike = sorted(shuffled[start : start + span], key=lambda e: len(e.pieces[0]["input_ids"]))
        batches += [alike[first : first + size] for first in range(0, len(alike), size)]
    return [batches[i] for i in random.permutation(len(batches))]


def _digest(settings: Settings, examples: Sequence[Example]) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for example in examples:
        digest.update(repr([piece["input_ids"] for piece in example.pieces]).encode())
        digest.update(example.targets.tobytes() + example.weights.tobytes())
    return digest.hexdigest()
