"""Train, validation and test parts of some records, by paper or by row. No torch here."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from corpus.records import Pair, Paper
from corpus.splits import SPLITS, TEST, TRAIN, VALIDATION, split_of

Record = TypeVar("Record", Pair, Paper)


def split_by_paper(records: Iterable[Record]) -> dict[str, list[Record]]:
    """Lockhorn's split, the same as in every study and release."""
    parts: dict[str, list[Record]] = {name: [] for name in SPLITS}
    for record in records:
        parts[split_of(record.paper_id if isinstance(record, Pair) else record.id)].append(record)
    return parts


def split_by_row(records: Sequence[Record], *, seed: int) -> dict[str, list[Record]]:
    """The paper's split: 80/10/10 at random. A comment can then be both trained and tested on."""
    rows = random.Random(seed).sample(records, len(records))
    first, second = len(rows) * 8 // 10, len(rows) * 9 // 10
    return {TRAIN: rows[:first], VALIDATION: rows[first:second], TEST: rows[second:]}


def tagged_reviews(papers: Iterable[Paper]) -> list[Paper]:
    """A row for each tagged review: its paper, with no other review."""
    return [
        replace(paper, reviews=(review,))
        for paper in papers
        for review in paper.reviews
        if review.tags is not None
    ]
