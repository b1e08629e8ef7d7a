"""Train a tagger on tagged papers, or a classifier on labelled pairs, and save it in a folder."""

import argparse
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, replace
from typing import Any, TypeVar

from corpus.arguments import add_read_arguments, read_options
from corpus.reading import read_pairs, read_papers
from corpus.splits import TRAIN, VALIDATION
from modeling.cards import CLASSIFIER, TAGGER
from modeling.commands._console import Meter, add_device_argument, say, write_lines
from modeling.errors import ModelError
from modeling.settings import CLASSIFIER_PRESETS, STARTER, TAGGER_PRESETS, Settings
from modeling.splitting import Record, split_by_paper
from modeling.tables import pair_table, tag_table

S = TypeVar("S", bound=Settings)

_HELP = {
    "base": "a Hugging Face encoder or NLI model; or a saved model or `starter`, to go on from",
    "epochs": "the most passes over the training data",
    "batch_size": "examples in each step",
    "learning_rate": "the encoder's; 0 freezes it",
    "head_learning_rate": "for the layers on top of the encoder",
    "weight_decay": "the optimiser's",
    "optimiser": "adamw, with warm-up and decay, or adam, at one rate",
    "dropout": "in the layers on top of the encoder",
    "max_length": "tokens read at once; longer comments are read in pieces",
    "adapter_rank": "above 0, train small adapters in place of the whole encoder",
    "patience": "epochs without gain before stopping; 0 keeps the last epoch",
    "seed": "for the order of examples, first weights and dropout",
    "architecture": "tagger: mimlln or multitask",
    "lstm_layers": "tagger: depth of MIMLLN's Bi-LSTM; 0 leaves its LSTMs out",
    "context": "tagger: none, heading or neighbours",
    "show_aspect": "classifier: tell the model each pair's aspect",
    "fast_share": "classifier: the share of the answer that the fast learner's starter gives",
    "fast_lead": "classifier: how far its logit may exceed the fast learner's; 0 sets no limit",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=(TAGGER, CLASSIFIER))
    parser.add_argument("paths", nargs="+", metavar="PATH", help="tagged papers, or pairs")
    parser.add_argument("--output", required=True, metavar="DIR", help="where to save the model")
    parser.add_argument(
        "--validation",
        nargs="+",
        metavar="PATH",
        help="default: split the papers 80/10/10, and leave the last tenth for `evaluate --test`",
    )
    parser.add_argument(
        "--preset",
        choices=sorted(TAGGER_PRESETS.keys() | CLASSIFIER_PRESETS.keys()),
        help="default: study, which goes on from the starter; or full, if --base is given",
    )
    parser.add_argument("--resume", action="store_true", help="go on from the last checkpoint")
    parser.add_argument("--about", default="", help="a note for the model's card")
    add_device_argument(parser)
    group = parser.add_argument_group("settings, each in place of the preset's")
    both = (*fields(TAGGER_PRESETS["study"]), *fields(CLASSIFIER_PRESETS["study"]))
    for name, kind in {field.name: field.type for field in both}.items():
        how: Any = {"action": argparse.BooleanOptionalAction} if kind is bool else {"type": kind}
        group.add_argument(f"--{name.replace('_', '-')}", help=_HELP[name], **how)
    add_read_arguments(parser)


def run(namespace: argparse.Namespace) -> None:
    common = {
        "output": namespace.output,
        "device": namespace.device,
        "resume": namespace.resume,
        "about": namespace.about,
        "progress": Meter().step,
    }
    if namespace.kind == TAGGER:
        tagger_settings = _settings(namespace, TAGGER_PRESETS)
        papers = _parts(namespace, read_papers)

        from modeling.tagging.training import train_tagger

        table = tag_table(train_tagger(*papers, settings=tagger_settings, **common).scores)
    else:
        classifier_settings = _settings(namespace, CLASSIFIER_PRESETS)
        pairs = _parts(namespace, read_pairs)

        from modeling.contradiction.training import train_classifier

        table = pair_table(train_classifier(*pairs, settings=classifier_settings, **common).scores)
    say(f"Saved in {namespace.output}. Scores on the validation papers, with 95% intervals:")
    write_lines([table])


def _settings(namespace: argparse.Namespace, presets: Mapping[str, S]) -> S:
    name = namespace.preset or ("study" if namespace.base in (None, STARTER) else "full")
    if name not in presets:
        raise ModelError(f"A {namespace.kind}'s presets are {', '.join(presets)}, and not {name}.")
    given = {key: value for key in _HELP if (value := getattr(namespace, key)) is not None}
    for key in given:
        if not hasattr(presets[name], key):
            raise ModelError(f"--{key.replace('_', '-')} is not a setting of a {namespace.kind}.")
    return replace(presets[name], **given)


def _parts(
    namespace: argparse.Namespace, read: Callable[..., Iterable[Record]]
) -> tuple[list[Record], list[Record]]:
    options = read_options(namespace)
    records = list(read(namespace.paths, options=options))
    if namespace.validation:
        return records, list(read(namespace.validation, options=options))
    parts = split_by_paper(records)
    return parts[TRAIN], parts[VALIDATION]
