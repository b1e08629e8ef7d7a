"""The hot paths make a fixed number of queries, however much a study holds."""

import re

import pytest
from django.db import connection

from tests.factories import add_papers, change, label_next

HTMX = {"HX-Request": "true"}


def queries_of(action):
    """Statements, without those that begin and end transactions."""
    statements = []

    def note(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        assert action().status_code == 200
    return sum("SAVEPOINT" not in sql for sql in statements)


@pytest.fixture(params=[2, 12], ids=["small", "larger"])
def busy(request, study, cast):
    """Papers of three pairs, of which Ann and Ben have labelled all but two."""
    change(study, refit_every=1000)
    add_papers(study, request.param + 2, 3)
    for member, values in ((cast.ann, "cnn"), (cast.ben, "ccn")):
        for value in values * request.param:
            label_next(member, value)


def test_a_label_and_the_next_pair(clock, cast, busy, client_of):
    client = client_of(cast.ann)
    clock.advance(seconds=20)
    page = client.get("/studies/trial/label/").text
    counts = []
    for _ in range(3):
        clock.advance(seconds=20)
        address = re.search(r'action="(/studies/trial/label/[^"]+)"', page)[1]
        counts.append(queries_of(lambda to=address: client.post(to, {"value": "n"}, headers=HTMX)))
        page = client.get("/studies/trial/label/").text

    # The third label ends a paper, and so another is chosen.
    assert counts == [30, 30, 36]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="reads SQLite's plans")
def test_no_query_of_a_label_reads_a_whole_study(cast, busy):
    statements = {}

    def note(execute, sql, parameters, *rest):
        statements[sql] = parameters
        return execute(sql, parameters, *rest)

    with connection.execute_wrapper(note):
        for _ in range(4):
            label_next(cast.ann)
    with connection.cursor() as cursor:
        plans = [
            step
            for sql, parameters in statements.items()
            if sql.startswith("SELECT")
            for *_, step in cursor.execute(f"EXPLAIN QUERY PLAN {sql}", parameters).fetchall()
        ]

    assert any("pairs_in_queue" in step for step in plans)
    whole = re.compile(r"^SCAN|(pairs_by_state|labels_by_study) \(study_id=\?\)")
    assert list(filter(whole.search, plans)) == []


def test_the_lists_and_the_dashboard(cast, busy, client_of):
    pages = {
        "history/": cast.ann,
        "adjudicate/": cast.eve,
        "pairs/": cast.admin,
        "dashboard/": cast.admin,
        "dashboard/agreement/": cast.admin,
        "dashboard/dataset/": cast.admin,
    }
    counts = {}
    for page, member in pages.items():
        client = client_of(member)
        counts[page] = queries_of(lambda c=client, to=page: c.get(f"/studies/trial/{to}"))

    assert counts == {
        "history/": 7,
        "adjudicate/": 8,
        "pairs/": 9,
        "dashboard/": 36,
        "dashboard/agreement/": 7,
        "dashboard/dataset/": 14,
    }
