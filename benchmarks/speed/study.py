"""Build the invented study to label: `python -m benchmarks.speed.study PAIRS SHARE_LABELLED`.

5,000 pairs are ingested and ranked by the real fast learner. The database then copies them, and
writes the earlier labels, with their leases. It prints each annotator's session key.
"""

import sys
from datetime import timedelta
from typing import Any

import django

django.setup()

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max, Model
from django.test import Client
from django.utils import timezone

import lockhorn.celery  # noqa: F401  (a request for a job wakes workers through it)
from annotation.domain import jobs, people, schema, studies, working
from annotation.domain.importing import pipeline
from annotation.models import (
    Comment,
    Label,
    Lease,
    Pair,
    Paper,
    Review,
    ReviewPair,
    Role,
    User,
    Vector,
    Visit,
)
from benchmarks import conference
from benchmarks.speed import ANNOTATORS, UNIT

Table = type[Model]


def main(pairs: int, share_labelled: float) -> None:
    schema.migrate()
    study = studies.create_study("Speed", training_required=False, refit_every=10_000)
    users = [User.objects.create(username=f"invented-{n}") for n in range(ANNOTATORS)]
    members = [people.enrol(study, user, [Role.ANNOTATOR]) for user in users]
    pipeline.ingest(study.name, conference.papers(UNIT / conference.PAIRS))
    jobs.request(study, "refit")
    working.work(jobs.FAST)
    if not study.pairs.exclude(probability=None).exists():
        sys.exit(study.jobs.latest("id").message)
    with transaction.atomic():
        tables: list[Table] = [Paper, Review, ReviewPair, Comment, Pair]
        # A study that is timed with no refit needs no features.
        _copy(tables if share_labelled else [*tables, Vector], pairs // UNIT)
        _label(round(share_labelled * study.papers.count()), members[0].pk)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "SELECT 1")
    print(f"{study.pairs.count():,} pairs, {study.labels.count():,} labels")
    for user in users:
        client = Client()
        client.force_login(user)
        print(client.cookies["sessionid"].value)


def _copy(tables: list[Table], times: int) -> None:
    """Repeat the tables' rows, moving each key, and each reference among them, past the others."""
    sizes = {table: table._default_manager.aggregate(most=Max("pk"))["most"] for table in tables}
    for table in tables:
        for copy in range(1, times):
            changes = {
                field.attname: f"{field.attname} + {copy * size}"
                for field in table._meta.fields
                if (size := sizes.get(field.related_model or (field.primary_key and table)))  # type: ignore[arg-type]
            }
            if table is Paper:
                changes["key"] = f"key || '-{copy}'"
            same = {field.attname: f'"{field.attname}"' for field in table._meta.fields}
            _insert(table, same | changes, f"{table._meta.db_table} WHERE id <= {sizes[table]}")
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _label(papers: int, first_member: int) -> None:
    """Two of the annotators have agreed on N for every pair of the first so many papers."""
    yesterday = connection.ops.adapt_datetimefield_value(timezone.now() - timedelta(days=1))
    then = f"'{yesterday}'"
    postgresql = connection.vendor == "postgresql"
    token = "gen_random_uuid()" if postgresql else "lower(hex(randomblob(16)))"
    done = f"annotation_pair WHERE paper_id <= {papers}"
    for turn in (0, 1):
        member = f"{first_member} + (paper_id + {turn}) %% {ANNOTATORS}"
        visit = f"-2 * paper_id - {turn}"
        stay = {"id": visit, "member_id": member, "paper_id": "paper_id", "created_at": then}
        _insert(Visit, stay, f"{done} GROUP BY paper_id", kind="ranked", whole=True)
        own = {"pair_id": "id", "member_id": member}
        lease = {"visit_id": visit, "token": token, "served_at": then, "expires_at": then}
        _insert(Lease, own | lease, done, state="answered", step=3, strategy="uncertainty")
        label = {"study_id": "study_id", "created_at": then, "extra": "'{}'"}
        texts = {"value": "n", "source": "queue", "severity": "", "basis": "", "strategy": ""}
        flags = {"current": True, "blind": True, "counted": True, "voided": False}
        _insert(Label, own | label, done, **texts, **flags)
    Pair.objects.filter(paper__lte=papers).update(
        votes=2, needed=0, state=Pair.State.SETTLED, label="n", provenance="agreed"
    )


def _insert(table: Table, expressions: dict[str, str], source: str, /, **values: Any) -> None:
    names = ", ".join(f'"{name}"' for name in [*expressions, *values])
    selected = ", ".join([*expressions.values(), *["%s"] * len(values)])
    with connection.cursor() as cursor:
        statement = f"INSERT INTO {table._meta.db_table} ({names}) SELECT {selected} FROM {source}"
        cursor.execute(statement, list(values.values()))


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]))
