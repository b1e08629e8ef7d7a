from decimal import Decimal

import pytest
from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext

from annotation.models import Label, Member, Pair, Value, writing
from tests.annotation.models.test_prepared import fields
from tests.factories import add_papers, change, ingest, label_next, paper


@pytest.fixture
def pair(study):
    ingest(study, paper("p", 1))
    return Pair.objects.get()


def label(pair, member):
    said = {"value": Value.C, "basis": "it's 100%s", "extra": {"a": [None]}, "seconds": 1.5}
    return Label(study=pair.study, pair=pair, member=member, source=Label.Source.QUEUE, **said)


def test_a_new_row_is_stored_as_it_was_given(pair, cast):
    given = writing.insert(label(pair, cast.ann))

    assert fields(Label.objects.get()) == fields(given)
    given.save()
    assert Label.objects.count() == 1


@pytest.mark.skipif(connection.vendor != "sqlite", reason="is about SQLite before 3.35")
def test_a_label_is_stored_where_sqlite_lacks_returning(pair, cast, monkeypatch):
    monkeypatch.setattr(connection.features, "can_return_columns_from_insert", False)
    given = label(pair, cast.ann)

    with CaptureQueriesContext(connection) as queries:
        writing.insert(given)
        given.basis = "changed"
        writing.update(given, "basis")

    assert ["RETURNING" in query["sql"] for query in queries] == [False, False]
    assert fields(Label.objects.get()) == fields(given)


def test_only_the_named_fields_of_the_one_row_change(cast):
    cast.ann.hourly_rate, cast.ann.paused, cast.ann.active = Decimal("12.50"), True, False
    writing.update(cast.ann, "hourly_rate", "paused")

    changed = Member.objects.filter(paused=True).values_list("pk", "hourly_rate", "active")
    assert list(changed) == [(cast.ann.pk, Decimal("12.50"), True)]


def test_changing_a_row_that_is_gone_is_an_error(pair, cast):
    gone = writing.insert(label(pair, cast.ann))
    Label.objects.all().delete()

    with pytest.raises(ObjectDoesNotExist):
        writing.update(gone, "basis")


def test_a_broken_constraint_dooms_the_transaction(pair, cast):
    with transaction.atomic():
        writing.insert(label(pair, cast.ann))
        with pytest.raises(IntegrityError):
            writing.insert(label(pair, cast.ann))

    assert not Label.objects.exists()


@pytest.mark.skipif(connection.vendor != "postgresql", reason="reads PostgreSQL's statistics")
@pytest.mark.django_db(transaction=True, reset_sequences=True)
def test_the_planner_learns_that_young_tables_have_grown(study, cast):
    change(study, refit_every=1000)
    add_papers(study, 10, 7)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE annotation_label, annotation_lease")
        for _ in range(66):
            label_next(cast.ann)
        cursor.execute(
            "SELECT min(reltuples) FROM pg_class"
            " WHERE relname IN ('annotation_label', 'annotation_lease')"
        )
        assert cursor.fetchone()[0] >= 64
