"""How the starters are made: large teachers learn the labels, and small students learn from them.

Only the train files are trained on. The dev files set each starter's calibration and thresholds,
and give the scores on its card.
"""

import random
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.special import expit

from corpus.reading import read_pairs, read_papers
from corpus.records import Pair, Paper
from modeling.cards import CLASSIFIER, TAGGER, Card
from modeling.contradiction import _reading as pair_reading
from modeling.contradiction.training import train_classifier
from modeling.device import choose_device
from modeling.neural.network import Network
from modeling.neural.storage import HeadMaker, S, load_network
from modeling.progress import TrainingProgress
from modeling.settings import ClassifierSettings, TaggerSettings
from modeling.starters._comments import Comments
from modeling.starters._grades import graded_pairs, taught_pair
from modeling.tagging import _reading as tag_reading
from modeling.tagging._heads import make_head
from modeling.tagging._sentences import Sentence
from modeling.tagging.training import train_tagger

_TEACHER = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
_STUDENT = "cross-encoder/nli-deberta-v3-xsmall"
# Teachers are too sure of the texts that they were trained on.
_TEMPERATURE = 1.5

ABOUT = (
    "A starter model. It learned from model-labelled reviews of 187 machine-learning papers "
    "submitted to ICLR 2018, all in English (texts: Peer-Review-Analyze 1.0, by Ghosal, Kumar, "
    "Bharti, Verma and Ekbal; MIT licence). No person checked those labels. Expect it to do less "
    "well on other fields and venues."
)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """`data` is the folder of the ICLR 2018 files. Teachers' answers are kept in `work`."""

    data: Path
    work: Path
    progress: TrainingProgress | None = None
    teachers: int = 1
    graded: int = 12_000
    varied_sentences: int = 70_000
    varied_pairs: int = 56_000
    mistagged_pairs: int = 10_000
    tag_teacher = TaggerSettings(
        base=_TEACHER, adapter_rank=32, epochs=3, batch_size=32, learning_rate=4e-4, patience=0
    )
    pair_teacher = ClassifierSettings(
        base=_TEACHER, adapter_rank=32, epochs=1, batch_size=48, learning_rate=3e-4, patience=0
    )
    tag_student = TaggerSettings(
        base=_STUDENT, adapter_rank=32, epochs=2, batch_size=128, learning_rate=1.2e-3, patience=0
    )
    pair_student = ClassifierSettings(
        base=_STUDENT,
        adapter_rank=32,
        epochs=2,
        batch_size=128,
        learning_rate=9e-4,
        patience=0,
        fast_share=0.3,
        fast_lead=2.0,
    )

    def tagger(self, output: Path) -> Card:
        """Build the starter tagger."""
        logits = np.mean([self.teach_tags(seed) for seed in range(self.teachers)], axis=0)
        return train_tagger(
            self._papers("train"),
            self._papers("dev"),
            settings=self.tag_student,
            output=output,
            progress=self.progress,
            about=ABOUT,
            taught=list(zip(self._sentences, expit(logits / _TEMPERATURE), strict=True)),
        )

    def classifier(self, output: Path) -> Card:
        """Build the starter classifier."""
        logits = np.mean([self.teach_pairs(seed) for seed in range(self.teachers)], axis=0)
        targets = expit(logits / _TEMPERATURE)
        return train_classifier(
            self._labels,
            self._pairs("pairs-dev"),
            settings=self.pair_student,
            output=output,
            progress=self.progress,
            about=ABOUT,
            taught=list(map(taught_pair, self._unlabelled_pairs, targets)),
        )

    def teach_tags(self, seed: int) -> np.ndarray:
        """One teacher's logits for the real and the varied sentences."""
        folder = self.work / f"{TAGGER}-teacher-{seed}"
        if not (answers := folder.with_suffix(".npy")).is_file():
            settings = replace(self.tag_teacher, seed=seed)
            papers = self._papers("train"), self._papers("dev")
            train_tagger(*papers, settings=settings, output=folder, progress=self.progress)
            teacher = _load(folder, settings, make_head)
            _keep(answers, tag_reading.read_logits(teacher, self._sentences))
        return np.asarray(np.load(answers), dtype=np.float32)

    def teach_pairs(self, seed: int) -> np.ndarray:
        """One teacher's logits for the unlabelled pairs.

        It first learns mostly from the grades, and then as much from the labels, which alone
        show whether two comments are about the same thing.
        """
        folder = self.work / f"{CLASSIFIER}-teacher-{seed}"
        if not (answers := folder.with_suffix(".npy")).is_file():
            first = replace(self.pair_teacher, seed=seed)
            second = replace(
                first, base=str(folder), epochs=2, learning_rate=first.learning_rate / 2
            )
            labelled = self._pairs("pairs-train", "votes-train")
            for stage, (settings, count) in enumerate(
                [(first, self.graded), (second, self.graded // 8)]
            ):
                train_classifier(
                    self._labels,
                    self._pairs("pairs-dev"),
                    settings=settings,
                    output=folder,
                    progress=self.progress,
                    taught=graded_pairs(
                        self._comments, labelled, count=count, seed=2 * seed + stage
                    ),
                )
            teacher = _load(folder, first, pair_reading.PairHead)
            _keep(answers, pair_reading.read_logits(teacher, self._unlabelled_pairs, first))
        return np.asarray(np.load(answers), dtype=np.float32)

    @cached_property
    def _comments(self) -> Comments:
        return Comments(self._papers("train"))

    @cached_property
    def _sentences(self) -> list[Sentence]:
        chance = random.Random(100)
        varied = [self._comments.varied_sentence(chance) for _ in range(self.varied_sentences)]
        return [*self._comments.sentences, *varied]

    @cached_property
    def _unlabelled_pairs(self) -> list[Pair]:
        chance = random.Random(100)
        kinds = [False] * self.varied_pairs + [True] * self.mistagged_pairs
        return [self._comments.varied_pair(chance, mistagged=kind) for kind in kinds]

    @cached_property
    def _labels(self) -> list[Pair]:
        return self._pairs("pairs-train", "votes-train", "extra-pairs-train")

    def _papers(self, split: str) -> list[Paper]:
        return list(read_papers([self.data / f"papers-{split}.jsonl"]))

    def _pairs(self, *names: str) -> list[Pair]:
        return list(read_pairs([self.data / f"{name}.csv" for name in names]))


def _load(folder: Path, settings: S, head: HeadMaker[S]) -> Network:
    network = load_network(folder, settings, head)
    device = choose_device()
    network.prepare_inference(device, exact=device == "cpu")
    return network


def _keep(path: Path, logits: np.ndarray) -> None:
    draft = path.with_suffix(".part.npy")
    np.save(draft, logits.astype(np.float16))
    draft.replace(path)
