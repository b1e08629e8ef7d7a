import csv
import io

import pytest
from django.urls import reverse

from annotation.domain import access, audit, labelling
from annotation.domain.answers import Answer
from annotation.models import AuditEntry, Bar
from tests.factories import add_papers, change, label_next


@pytest.fixture
def read(study, cast, client_of):
    """The details on the admin's page and in their CSV, which must be the same."""

    def read(**query):
        client = client_of(cast.admin)
        lines = client.get(reverse("audit", args=[study.slug]), query).context["lines"]
        details = [row["detail"] for row in download(client, study, query)]
        assert [line.detail for line in lines] == details
        return details

    return read


@pytest.fixture
def revised(study, cast):
    add_papers(study)
    lease = label_next(cast.ann, "c")
    labelling.submit(cast.ann, lease.token, Answer("n"))
    return lease.pair


def download(client, study, query):
    response = client.get(reverse("audit-csv", args=[study.slug]), query)
    return list(csv.DictReader(io.StringIO(response.getvalue().decode())))


def test_the_log_filters_by_person_and_action(study, cast, revised, read):
    audit.record(cast.ann, "did a thing", "ann's")
    audit.record(study, "did a thing", "a command's")
    assert read(person=cast.ann.pk) == ["ann's", "C to N"]
    assert read(action="did a thing") == ["a command's", "ann's"]
    assert read(person="command-line", action="did a thing") == ["a command's"]
    assert cast.admin.reveals.get().pair == revised


@pytest.mark.parametrize("role", ["is_annotator", "is_expert"])
def test_an_admin_who_labels_sees_no_label_before_a_reveal(cast, revised, read, role):
    change(cast.admin, **{role: True})
    assert read(person=cast.ann.pk) == [
        "Withheld until you open the pair, since you label in this study."
    ]
    assert not cast.admin.reveals.exists()
    access.reveal(cast.admin, [revised])
    assert read(person=cast.ann.pk) == ["C to N"]


def test_a_barred_admin_sees_no_label_of_that_paper(cast, revised, read):
    Bar.objects.create(member=cast.admin, paper=revised.paper, set_by=cast.admin)
    assert read(person=cast.ann.pk) == ["Withheld: you are barred from this paper."]


def test_the_csv_holds_every_page_and_no_formula_and_is_itself_logged(study, cast, client_of):
    entries = [AuditEntry(study=study, action="noted", detail=f"=A{n}") for n in range(1001)]
    AuditEntry.objects.bulk_create(entries)
    client = client_of(cast.admin)
    page = client.get(reverse("audit", args=[study.slug]), {"action": "noted", "page": 21})
    assert [line.detail for line in page.context["lines"]] == ["=A0"]
    rows = download(client, study, {"action": "noted"})
    assert [row["detail"] for row in rows] == [f"'=A{n}" for n in reversed(range(1001))]
    assert study.audit_entries.get(action="exported").member == cast.admin


@pytest.mark.parametrize("route", ["audit", "audit-csv"])
def test_only_admins_read_the_log(study, cast, client_of, route):
    url = reverse(route, args=[study.slug])
    assert client_of(cast.eve).get(url).status_code == 403
    assert client_of(cast.admin).get(url, {"person": "nobody"}).status_code == 404
