"""Invented studies, people and papers."""

import itertools
import threading

from django.db import connection

from annotation.domain import labelling, people
from annotation.domain.answers import Answer
from annotation.domain.importing import pipeline
from annotation.domain.queue import leases
from annotation.models import Role, User
from corpus import records
from corpus.splits import split_of

PASSWORD = "correct horse battery"


def make_member(study, name, *roles):
    user = User.objects.filter(username=name).first()
    return people.enrol(study, user or User.objects.create_user(name, password=PASSWORD), roles)


class Cast:
    """Three annotators, two experts, an admin and an editor."""

    def __init__(self, study):
        self.ann = make_member(study, "ann", Role.ANNOTATOR)
        self.ben = make_member(study, "ben", Role.ANNOTATOR)
        self.cat = make_member(study, "cat", Role.ANNOTATOR)
        self.eve = make_member(study, "eve", Role.EXPERT)
        self.eli = make_member(study, "eli", Role.EXPERT)
        self.admin = make_member(study, "admin", Role.ADMIN)
        self.editor = make_member(study, "editor", Role.EDITOR)


def paper_ids(split="train"):
    """Endless ids of papers in one split."""
    return (f"p{n}" for n in itertools.count() if split_of(f"p{n}") == split)


def review(*comments):
    """A tagged review, from (sentence, tag name) tuples."""
    text, tags = "", []
    for sentence, name in comments:
        tags.append(records.Tag(len(text), len(text) + len(sentence), *name.rsplit("_", 1)))
        text += sentence + " "
    return records.Review(text, tags=tuple(tags))


def paper(key, pairs=1, aspect="clarity"):
    """A paper whose two reviews give this many candidate pairs."""
    praise = review((f"Paper {key} reads well.", f"{aspect}_positive"))
    faults = [(f"Part {n} of {key} is muddled.", f"{aspect}_negative") for n in range(pairs)]
    return records.Paper(key, (praise, review(*faults)), title=f"On {key}", abstract="Invented.")


def row(key="p", number=0, **fields):
    """A pairs-file row for one of the pairs that `paper` gives."""
    given = {
        "hypothesis": f"Paper {key} reads well.",
        "premise": f"Part {number} of {key} is muddled.",
        "aspect": "clarity",
        "s1": "positive",
        "s2": "negative",
        "pair_id": 1,
        "line_pair": f"(0, {number})",
    }
    return records.Pair(paper_id=key, **(given | fields))


def ingest(study, *found, gold=False):
    return pipeline.ingest(study.name, found, gold=gold).counts


def add_papers(study, papers=1, pairs=1, split="train"):
    """Add new papers, and return their pairs."""
    taken = set(study.papers.values_list("key", flat=True))
    keys = list(itertools.islice((key for key in paper_ids(split) if key not in taken), papers))
    ingest(study, *(paper(key, pairs) for key in keys))
    return list(study.pairs.filter(paper__key__in=keys).order_by("id"))


def add_gold(study, papers=1, labels="cn"):
    """Add new papers whose pairs are gold, with one of these labels each."""
    pairs = add_papers(study, papers, len(labels))
    keys = dict.fromkeys(pair.paper.key for pair in pairs)
    rows = [row(key, n, label=label) for key in keys for n, label in enumerate(labels)]
    ingest(study, *rows, gold=True)
    return list(study.pairs.filter(paper__key__in=keys).order_by("id"))


def label_next(member, value="n", severity="", basis=""):
    """Label the member's next pair, and return its lease."""
    lease = leases.next_lease(member)
    labelling.submit(member, lease.token, Answer(value, severity, basis))
    lease.pair.refresh_from_db()
    return lease


def change(instance, **values):
    type(instance).objects.filter(pk=instance.pk).update(**values)
    instance.refresh_from_db()


def at_once(*actions):
    """Run each action in its own thread and connection, and return their results or errors."""
    results = [None] * len(actions)
    start = threading.Barrier(len(actions))

    def run(index):
        start.wait()
        try:
            results[index] = actions[index]()
        except Exception as error:
            results[index] = error
        finally:
            connection.close()

    threads = [threading.Thread(target=run, args=[i]) for i in range(len(actions))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return results
