"""An invented conference of the paper's size, as files to ingest. Its text is random words."""

import dataclasses
import random
from collections.abc import Iterator
from pathlib import Path

from corpus.pairing import candidates
from corpus.records import ASPECTS, Pair, Paper, Review, Tag
from corpus.writing import write_pairs, write_papers

PAPERS, REVIEWS, PAIRS = 8_582, 25_825, 50_000
_SENTENCES_PER_REVIEW = 20
_VOCABULARY = (
    "ablation argument assumption benchmark bound claim comparison derivation evidence figure "
    "has in is lacks lemma metric notation of shows sound table the theorem thin unclear with"
)


def write(folder: Path, scale: float) -> None:
    """Write papers.jsonl, and pairs.csv with a final label for each pair that its tags give.

    abstracts.jsonl holds the papers without their reviews.
    """
    with (
        (folder / "papers.jsonl").open("w", encoding="utf-8") as papers_file,
        (folder / "abstracts.jsonl").open("w", encoding="utf-8") as abstracts_file,
        (folder / "pairs.csv").open("w", encoding="utf-8") as pairs_file,
    ):

        def pairs() -> Iterator[Pair]:
            for paper in papers(scale):
                papers_file.writelines(write_papers([paper]))
                abstracts_file.writelines(write_papers([dataclasses.replace(paper, reviews=())]))
                yield from labelled(paper)

        pairs_file.writelines(write_pairs(pairs(), format="csv"))


def papers(scale: float) -> Iterator[Paper]:
    rng, words = random.Random(0), _VOCABULARY.split()
    endings = [" ".join(rng.choices(words, k=rng.randint(8, 26))) for _ in range(5000)]
    for number in range(round(PAPERS * scale)):
        reviews, pairs = (
            total * (number + 1) // PAPERS - total * number // PAPERS for total in (REVIEWS, PAIRS)
        )
        disputed, also_disputed, *agreed = rng.sample(ASPECTS, 5)
        common = [("summary", ""), *((aspect, "negative") for aspect in agreed)]
        # Two praises meet two faults, and one more praise meets as many faults as are lacking.
        own = [
            [(disputed, "positive")] * 2 + [(also_disputed, "positive")],
            [(disputed, "negative")] * 2,
            [(also_disputed, "negative")] * (pairs - 4),
            [],
        ]
        yield Paper(
            f"paper-{number}",
            tuple(_review(common + tags, endings, rng) for tags in own[:reviews]),
            title=f"Invented paper {number}",
            abstract=". ".join(rng.choices(endings, k=9)),
        )


def labelled(paper: Paper) -> Iterator[Pair]:
    rng = random.Random(paper.id)
    for found in candidates(paper):
        yield dataclasses.replace(found.pair, label="c" if rng.random() < 0.12 else "n")


def _review(tags: list[tuple[str, str]], endings: list[str], rng: random.Random) -> Review:
    sentences = [
        f"Point {rng.getrandbits(24)}, {ending}."
        for ending in rng.choices(endings, k=_SENTENCES_PER_REVIEW)
    ]
    spans, start = [], 0
    for sentence in sentences:
        spans.append((start, start + len(sentence)))
        start += len(sentence) + 1
    chosen = sorted(rng.sample(spans, len(tags)))
    found = tuple(Tag(*span, *tag) for span, tag in zip(chosen, tags, strict=True))
    return Review(" ".join(sentences), tuple(spans), found)
