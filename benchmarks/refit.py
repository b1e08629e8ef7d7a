"""Time a refit of 50,000 pairs with cached features, while another process labels.

    python -m benchmarks.refit ../shared/data/iclr2018/{papers-train.jsonl,pairs-train.csv}

The study repeats the files' papers under new ids, and a fifth of it is labelled. It goes into a
temporary data folder, or into the empty database that DATABASE_URL names.
"""

import argparse
import itertools
import multiprocessing
import os
import resource
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import django

from corpus import records
from corpus.reading import read_pairs, read_papers
from corpus.splits import TRAIN, split_of

if TYPE_CHECKING:
    from annotation.models import Study

LABELLED_SHARE = 0.2
# Ten labels a second is the pace of some three hundred annotators.
PAUSE = 0.1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", help="papers, for the length of their reviews")
    parser.add_argument("pairs", help="their labelled pairs")
    parser.add_argument("--size", type=int, default=50_000, help="pairs in the study")
    parser.add_argument("--rounds", type=int, default=5, help="0 only builds the study")
    parser.add_argument("--keep", metavar="DIR", help="a data folder, whose study is used again")
    parser.add_argument("--strategy", default="uncertainty")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LOCKHORN_DATA"] = arguments.keep or folder
        os.environ["DJANGO_SETTINGS_MODULE"] = "lockhorn.settings"
        os.environ.pop("CELERY_BROKER_URL", None)
        _set_up()
        print(build(arguments), flush=True)
        if arguments.rounds:
            measure(arguments.rounds, Path(folder) / "stop")


def measure(rounds: int, stop: Path) -> None:
    spawn = multiprocessing.get_context("spawn")
    with (
        ProcessPoolExecutor(1, spawn, _set_up) as worker,
        ProcessPoolExecutor(1, spawn, _set_up) as annotator,
    ):
        first = worker.submit(refit).result()
        print(f"The first refit, which loads the encoder and writes every pair: {first[0]:.1f} s")
        alone = annotator.submit(label, stop, most=30).result()
        meanwhile = annotator.submit(label, stop, most=10**6)
        try:
            refits = [worker.submit(refit).result() for _ in range(rounds)]
        finally:
            stop.touch()
        names = ("From the start to the new order", "The whole job", "The job's CPU time")
        for name, seconds in zip(names, zip(*refits, strict=True), strict=True):
            print(f"{name}: median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s")
        print(f"The worker's peak memory: {worker.submit(peak_memory).result():,} MiB")
        for name, waits in (("with no refit", alone), ("during the refits", meanwhile.result())):
            print(
                f"A label and the next pair, {name}: median {1000 * statistics.median(waits):.0f} "
                f"ms, most {1000 * max(waits):.0f} ms (n = {len(waits)})"
            )


def refit() -> tuple[float, float, float]:
    """Seconds to the new order, to the job's end, and of CPU time."""
    from annotation.domain import jobs, working
    from annotation.models import Study

    job, began = jobs.request(Study.objects.get(), "refit"), time.process_time()
    working.work(job.queue)
    job.refresh_from_db()
    if job.state != job.State.DONE or not (job.started_at and job.seconds):
        raise RuntimeError(job.message)
    # The model's row is written as soon as the last pair has its place.
    ordered = (job.model.created_at - job.started_at).total_seconds()
    return ordered, job.seconds, time.process_time() - began


def label(stop: Path, *, most: int) -> list[float]:
    """The seconds that each label takes to store, with the next pair's lease."""
    from annotation.domain import labelling
    from annotation.domain.answers import Answer
    from annotation.domain.queue import leases
    from annotation.models import Member

    member = Member.objects.get()
    lease, waits = leases.next_lease(member), list[float]()
    while lease and len(waits) < most and not stop.exists():
        began = time.perf_counter()
        labelling.submit(member, lease.token, Answer("n" if len(waits) % 3 else "c"))
        lease = leases.next_lease(member)
        waits.append(time.perf_counter() - began)
        time.sleep(PAUSE)
    return waits


def peak_memory() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // (2**20 if sys.platform == "darwin" else 2**10)


def build(arguments: argparse.Namespace) -> str:
    from django.db import connection, transaction

    from annotation.domain import people, schema, studies
    from annotation.models import Comment, Role, Study, User

    schema.migrate()
    study = Study.objects.filter(name="Benchmark").first() if arguments.keep else None
    if Study.objects.count() > bool(study):
        sys.exit("The benchmark needs an empty database.")
    if study is None:
        with transaction.atomic():
            # The benchmark asks for each refit itself.
            settings = {"strategy": arguments.strategy, "refit_every": 10_000}
            study = studies.create_study("Benchmark", training_required=False, **settings)
            people.enrol(study, User.objects.create(username="bench"), [Role.ANNOTATOR])
            _add_pairs(study, arguments)
            _add_vectors(study)
    comments = Comment.objects.count()
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
    labelled = study.pairs.filter(state="settled").count()
    return (
        f"{study.pairs.count():,} pairs, {labelled:,} of them labelled, of {comments:,} comments "
        f"in {study.papers.count():,} papers, on {connection.vendor}."
    )


def _copies(arguments: argparse.Namespace) -> Iterator[tuple[records.Paper, list[records.Pair]]]:
    papers, pairs = list(read_papers([arguments.papers])), defaultdict(list)
    for pair in read_pairs([arguments.pairs]):
        pairs[pair.paper_id].append(pair)
    if not any(pairs[paper.id] for paper in papers):
        sys.exit("None of the pairs is from these papers.")
    return ((paper, pairs[paper.id]) for paper in itertools.cycle(papers))


def _add_pairs(study: "Study", arguments: argparse.Namespace) -> None:
    from annotation.domain import settling
    from annotation.models import Comment, Decision, Pair, Paper, Review

    papers, reviews, comments, pairs = [], [], list[Comment](), list[Pair]()
    for number, (source, rows) in enumerate(_copies(arguments)):
        paper = Paper(study=study, key=f"p{number}", split=split_of(f"p{number}"))
        papers.append(paper)
        reviews += [
            Review(paper=paper, position=n, text=r.text) for n, r in enumerate(source.reviews)
        ]
        own = {t: Comment(paper=paper, text=t) for r in rows for t in (r.hypothesis, r.premise)}
        comments += own.values()
        for row in rows[: arguments.size - len(pairs)]:
            pair = Pair(study=study, paper=paper, key=str(len(pairs)), aspect=row.aspect, quota=2)
            pair.first, pair.second = own[row.hypothesis], own[row.premise]
            pair.first_sentiment, pair.second_sentiment = row.s1, row.s2
            pair.held_out, pair.priority = paper.split != TRAIN, len(pairs) / arguments.size
            labelled = len(pairs) < LABELLED_SHARE * arguments.size and row.label
            final = Decision(value=row.label, provenance="imported") if labelled else None
            settling.derive(pair, [], final)
            pairs.append(pair)
        if len(pairs) == arguments.size:
            break
    Paper.objects.bulk_create(papers, batch_size=2000)
    Review.objects.bulk_create(reviews, batch_size=2000)
    Comment.objects.bulk_create(comments, batch_size=2000)
    Pair.objects.bulk_create(pairs, batch_size=2000)


def _add_vectors(study: "Study") -> None:
    """Each distinct text is encoded once, and every comment gets a row of its own."""
    from annotation.domain.learning import vectors
    from annotation.models import Comment, Vector

    features = vectors.features()
    texts = dict(Comment.objects.filter(paper__study=study).values_list("pk", "text"))
    distinct = sorted(set(texts.values()))
    rows = dict(zip(distinct, features.encode(distinct), strict=True))
    Vector.objects.bulk_create(
        (
            Vector(comment_id=c, encoder=features.key, data=rows[t].tobytes())
            for c, t in texts.items()
        ),
        batch_size=2000,
    )


def _set_up() -> None:
    django.setup()
    import lockhorn.celery  # noqa: F401  (a request for a job wakes workers through it)


if __name__ == "__main__":
    main()
