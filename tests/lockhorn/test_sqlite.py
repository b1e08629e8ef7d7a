import sqlite3
from contextlib import closing

import pytest
from django.db import OperationalError, connection, transaction

from annotation.models import User
from tests.factories import at_once

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="tests the SQLite backend"),
]


@transaction.atomic
def add_next():
    User.objects.create(username=str(User.objects.count()))


def test_transactions_that_read_and_then_write_take_turns():
    assert at_once(*[add_next] * 12) == [None] * 12
    assert User.objects.count() == 12


def test_a_turn_ends_however_its_transaction_does(monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.2)
    with pytest.raises(KeyError), transaction.atomic():
        raise KeyError
    with transaction.atomic():
        connection.close()
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as another_process:
        another_process.execute("BEGIN IMMEDIATE")
        with pytest.raises(OperationalError, match="locked"):
            add_next()
    connection.close()

    assert at_once(add_next) == [None]
