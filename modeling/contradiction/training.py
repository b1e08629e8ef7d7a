"""Training a cross-encoder on labelled pairs."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from corpus.records import Pair
from modeling.cards import CLASSIFIER, Card
from modeling.contradiction._blend import Blend
from modeling.contradiction._labels import Labelled, decided, pool_labels
from modeling.contradiction._reading import PairHead, question_of, read_logits, split_into_pieces
from modeling.contradiction._severity import fit_severity
from modeling.contradiction.scores import contradiction_scores
from modeling.device import choose_device
from modeling.errors import OneClassError, TooFewLabelsError
from modeling.neural.calibration import calibrate, mean_average_precision
from modeling.neural.checkpoints import checkpoint_path
from modeling.neural.fitting import fit
from modeling.neural.network import Network
from modeling.neural.stepping import Example
from modeling.neural.storage import check_output, save_model, start_network
from modeling.progress import TrainingProgress
from modeling.settings import ClassifierSettings

FEWEST_PAIRS = 20


def train_classifier(
    train: Iterable[Pair],
    validation: Iterable[Pair],
    *,
    settings: ClassifierSettings,
    output: str | Path,
    device: str | None = None,
    resume: bool = False,
    progress: TrainingProgress | None = None,
    about: str = "",
    taught: Sequence[Labelled] = (),
) -> Card:
    """Train on the pairs labelled c or n, save the model in `output`, and return its card.

    Several rows for one training pair, such as votes, make a soft label. The validation pairs
    stop training and set the calibration. `resume` goes on from the checkpoint beside `output`,
    if it has these labels and settings. `about` goes on the card. `taught` are further pairs with
    a teacher model's probabilities.
    """
    labelled, held_out, output = pool_labels(train), decided(validation), Path(output)
    _check(labelled, held_out)
    device = choose_device(device)
    check_output(output)
    started_from = settings.base
    network, settings = start_network(CLASSIFIER, settings, PairHead)

    rows = [*labelled, *taught]
    questions = [question_of(row.pair, settings) for row in rows]
    pieces = split_into_pieces(network.tokenizer, network.limit, questions)
    truth = np.array([pair.label == "c" for pair in held_out])
    training = fit(
        network,
        [Example(own, row.targets, row.weights) for own, row in zip(pieces, rows, strict=True)],
        settings=settings,
        device=device,
        validate=lambda: mean_average_precision(
            read_logits(network, held_out, settings), truth[:, None]
        ),
        checkpoint=checkpoint_path(output),
        resume=resume,
        progress=progress,
    )

    calibration, scores = _calibrate(network, settings, labelled, held_out)
    card = Card(
        kind=CLASSIFIER,
        about=about,
        settings=asdict(settings),
        data={
            "train": _describe(labelled),
            "validation": _describe(pool_labels(held_out)),
            "taught_pairs": len(taught),
        },
        training={"started_from": started_from, **training},
        calibration=calibration,
        scores=scores,
    )
    save_model(network, card, output)
    checkpoint_path(output).unlink(missing_ok=True)
    return card


def _calibrate(
    network: Network,
    settings: ClassifierSettings,
    labelled: Sequence[Labelled],
    held_out: Sequence[Pair],
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The card's calibration and scores."""
    truth = np.array([pair.label == "c" for pair in held_out])
    logits = read_logits(network, held_out, settings)
    whole = calibrate(logits[:, 0], truth, macro=True)
    parts = {}
    if settings.fast_share:
        parts["network"] = asdict(whole)
        logits = Blend(settings, whole, device=network.device).apply(logits, held_out)
        whole = calibrate(logits[:, 0], truth, macro=True)
    parts |= {"contradiction": asdict(whole), "severity": fit_severity(labelled, logits, whole)}
    probabilities = whole.apply(logits[:, 0])
    return parts, contradiction_scores(held_out, probabilities, threshold=whole.threshold)


def _describe(labelled: Sequence[Labelled]) -> dict[str, int]:
    return {
        "papers": len({row.pair.paper_id for row in labelled}),
        "distinct_pairs": len(labelled),
        "contradictions": sum(bool(row.targets[0] > 0.5) for row in labelled),
    }


def _check(train: Sequence[Labelled], validation: Sequence[Pair]) -> None:
    if len(train) < FEWEST_PAIRS:
        raise TooFewLabelsError(
            f"A classifier needs at least {FEWEST_PAIRS} different pairs labelled c or n to train "
            f"on, and the training papers have {len(train)}."
        )
    shares = {float(row.targets[0]) for row in train}
    if shares in ({0}, {1}):
        raise OneClassError(
            f"Every training pair is labelled {'c' if shares == {1} else 'n'}. A classifier needs "
            "both contradictions and pairs that are not."
        )
    if missing := sorted({"c", "n"} - {pair.label for pair in validation}):
        raise TooFewLabelsError(
            f"The validation papers have no pair labelled {' or '.join(missing)}, so the "
            "classifier could not be measured. Label more papers."
        )
