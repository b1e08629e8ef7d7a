"""Time the dashboard's pages on an invented study of 100,000 labels by 30 annotators.

    python benchmarks/dashboard.py

The study goes into a temporary data folder, unless LOCKHORN_DATA names one.
"""

import os
import random
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import django

if TYPE_CHECKING:
    from annotation.models import Study

PAPERS, PAIRS_PER_PAPER, ANNOTATORS, DAYS = 2500, 24, 30, 80
# The other pairs are left open.
LABELLED_PER_PAPER = 20
PAGES = (
    "dashboard/",
    "dashboard/agreement/",
    "dashboard/dataset/",
    "pairs/",
    "pairs/?cell=c-n",
    "pairs/?text=invented+77",
)


def build() -> "Study":
    from django.utils import timezone

    from annotation.domain import people, settling, studies
    from annotation.models import Comment, Label, Pair, Role, User
    from corpus.records import ASPECTS
    from corpus.splits import TRAIN, split_of

    chance, now = random.Random(0), timezone.now()
    study = studies.create_study("Benchmark", training_required=False)
    people.enrol(study, User.objects.create(username="bench"), [Role.ADMIN, Role.EXPERT])
    users = [User.objects.create(username=f"invented-{n:02}") for n in range(ANNOTATORS)]
    members = [people.enrol(study, user, [Role.ANNOTATOR]) for user in users]
    pairs, labels = [], []
    for number in range(PAPERS):
        paper = study.papers.create(key=f"p{number}", split=split_of(f"p{number}"))
        comment = Comment.objects.create(paper=paper, text=f"Invented comment {number}.")
        couple, when = chance.sample(members, 2), now - timedelta(days=DAYS * number / PAPERS)
        for position in range(PAIRS_PER_PAPER):
            pair = Pair(study=study, paper=paper, first=comment, second=comment, key=str(position))
            pair.aspect, pair.held_out = chance.choice(ASPECTS), paper.split != TRAIN
            pair.quota, pair.priority = 2, chance.random()
            truth = "c" if chance.random() < 0.15 else "n"
            votes = []
            for member in couple if position < LABELLED_PER_PAPER else []:
                value = truth if chance.random() < 0.95 else chance.choice(["c", "n", "con"])
                vote = Label(study=study, pair=pair, member=member, value=value, created_at=when)
                vote.source, vote.seconds = Label.Source.QUEUE, 30
                votes.append(vote)
            settling.derive(pair, votes, None)
            pairs.append(pair)
            labels += votes
    Pair.objects.bulk_create(pairs, batch_size=2000)
    Label.objects.bulk_create(labels, batch_size=2000)
    return study


def main() -> None:
    from django.db import transaction
    from django.test import Client

    from annotation.domain import schema
    from annotation.models import Study, User

    schema.migrate()
    with transaction.atomic():
        study = Study.objects.filter(name="Benchmark").first() or build()
    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(User.objects.get(username="bench"))
    for page in PAGES:
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            response = client.get(f"/studies/{study.slug}/{page}")
            seconds.append(time.perf_counter() - start)
            if response.status_code != 200:
                sys.exit(f"{page} answered {response.status_code}")
        print(f"{page:28} {sorted(seconds)[1]:.2f} s (median of 3)")


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("LOCKHORN_DATA", folder)
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lockhorn.settings")
        django.setup()
        main()
