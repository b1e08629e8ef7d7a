"""Training a tagger on tagged papers."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from corpus.records import ASPECTS, SENTIMENTS, Paper
from modeling.cards import TAGGER, Card
from modeling.device import choose_device
from modeling.errors import OneClassError, TooFewLabelsError
from modeling.neural.calibration import calibrate, mean_average_precision
from modeling.neural.checkpoints import checkpoint_path
from modeling.neural.fitting import fit
from modeling.neural.stepping import Example
from modeling.neural.storage import check_output, save_model, start_network
from modeling.progress import TrainingProgress
from modeling.settings import TaggerSettings
from modeling.tagging._heads import make_head
from modeling.tagging._reading import read_logits, split_into_parts
from modeling.tagging._sentences import CATEGORIES, Labelled, labelled_sentences
from modeling.tagging.scores import tag_scores
from modeling.tagging.tagger import Tagger

FEWEST_TAGS = 20


def train_tagger(
    train: Iterable[Paper],
    validation: Iterable[Paper],
    *,
    settings: TaggerSettings,
    output: str | Path,
    device: str | None = None,
    resume: bool = False,
    progress: TrainingProgress | None = None,
    about: str = "",
    taught: Sequence[Labelled] = (),
) -> Card:
    """Train on the reviews that have tags, save the model in `output`, and return its card.

    The validation papers stop training and set the thresholds. `resume` goes on from the
    checkpoint beside `output`, if it has these labels and settings. `about` goes on the card.
    `taught` are further sentences with a teacher model's probabilities.
    """
    train, validation, output = _tagged(train), _tagged(validation), Path(output)
    data = {"train": _describe(train), "validation": _describe(validation)}
    _check(train, validation)
    device = choose_device(device)
    check_output(output)
    started_from = settings.base
    network, settings = start_network(TAGGER, settings, make_head)

    rows = [*labelled_sentences(train, settings.context), *taught]
    parts = split_into_parts(network, [sentence for sentence, _ in rows])
    examples = [
        Example([part.piece for part in own], targets, _weights(targets))
        for own, (_, targets) in zip(parts, rows, strict=True)
    ]
    held_out = labelled_sentences(validation, settings.context)
    sentences = [sentence for sentence, _ in held_out]
    truth = np.array([targets for _, targets in held_out], dtype=bool)
    training = fit(
        network,
        examples,
        settings=settings,
        device=device,
        validate=lambda: mean_average_precision(
            read_logits(network, sentences), truth[:, : len(ASPECTS)]
        ),
        checkpoint=checkpoint_path(output),
        resume=resume,
        progress=progress,
    )

    logits = read_logits(network, sentences)
    card = Card(
        kind=TAGGER,
        about=about,
        settings=asdict(settings),
        data=data | {"taught_sentences": len(taught)},
        training={"started_from": started_from, **training},
        calibration={
            name: asdict(calibrate(logits[:, number], truth[:, number], macro=False))
            for number, name in enumerate(CATEGORIES)
        },
    )
    card = replace(card, scores=tag_scores(validation, Tagger(network, card).tag(validation)))
    save_model(network, card, output)
    checkpoint_path(output).unlink(missing_ok=True)
    return card


def _weights(targets: np.ndarray) -> np.ndarray:
    """A sentiment counts only so far as its aspect is there."""
    present = np.repeat(targets[: len(ASPECTS)], len(SENTIMENTS))
    return np.concatenate([np.ones(len(CATEGORIES), dtype=np.float32), present])


def _tagged(papers: Iterable[Paper]) -> list[Paper]:
    kept = (
        replace(paper, reviews=tuple(r for r in paper.reviews if r.tags is not None))
        for paper in papers
    )
    return [paper for paper in kept if paper.reviews]


def _describe(papers: Sequence[Paper]) -> dict[str, int]:
    reviews = [review for paper in papers for review in paper.reviews]
    tags = sum(len(review.tags or ()) for review in reviews)
    return {"papers": len(papers), "reviews": len(reviews), "tags": tags}


def _check(train: Sequence[Paper], validation: Sequence[Paper]) -> None:
    def tags(papers: Sequence[Paper]) -> np.ndarray:
        rows = [targets[len(CATEGORIES) :] for _, targets in labelled_sentences(papers, "none")]
        return np.array(rows).reshape(-1, len(ASPECTS) * len(SENTIMENTS))

    known = tags(train)
    if known.sum() < FEWEST_TAGS:
        raise TooFewLabelsError(
            f"A tagger needs at least {FEWEST_TAGS} aspect tags to train on, and the training "
            f"papers have {known.sum():.0f}."
        )
    if known.any(0).sum() == 1:
        raise OneClassError("Every tag is the same. A tagger needs at least two kinds to train on.")
    if not tags(validation).any():
        raise TooFewLabelsError(
            "The validation papers have no aspect tags, so the tagger could not be measured. "
            "Tag more papers."
        )
