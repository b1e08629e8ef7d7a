"""Invented studies that a model can learn from, and a worker for them."""

import itertools
from dataclasses import replace

from annotation.domain import jobs, working
from annotation.models import Job
from corpus import records
from tests.factories import ingest, paper_ids

SUBJECTS = ("paper", "method", "proof", "idea")


def invented_rows(key, *, labelled=True):
    """Four pairs. Strong criticism contradicts the praise, and slight criticism does not."""
    rows = [
        records.Pair(
            key,
            "The paper is very clear.",
            f"The {subject} is {degree} confusing.",
            *("clarity", "positive", "negative"),
            label=label if labelled else "",
        )
        for subject in SUBJECTS[:2]
        for degree, label in (("very", "c"), ("slightly", "n"))
    ]
    return [replace(row, pair_id=1, line_pair=f"(0, {n})") for n, row in enumerate(rows)]


def new_keys(study, count, split="train"):
    taken = set(study.papers.values_list("key", flat=True))
    return list(itertools.islice((key for key in paper_ids(split) if key not in taken), count))


def add_invented(study, papers, split="train", *, labelled=True):
    keys = new_keys(study, papers, split)
    ingest(study, *(row for key in keys for row in invented_rows(key, labelled=labelled)))
    return list(study.pairs.filter(paper__key__in=keys).order_by("id"))


def perform(job):
    """Run this job, and none of the others that wait or that it asks for."""
    Job.objects.filter(state="queued").exclude(pk=job.pk).delete()
    Job.objects.filter(pk=job.pk).update(queue="under test")
    working.work("under test")
    job.refresh_from_db()
    return job


def run(study, kind):
    job = perform(jobs.request(study, kind))
    assert job.state == "done", job.message
    return job


def waiting(study):
    return sorted(study.jobs.filter(state="queued").values_list("kind", flat=True))
