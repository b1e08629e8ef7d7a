"""Ids and filters that no column can hold are refused, and never crash a page or the API."""

import re

from django.test import Client

from annotation.domain import tokens
from annotation.models import Role
from tests.factories import ingest, make_member, row
from tests.routes import routes

HUGE = str(10**30)
PART = re.compile(r"<(\w+):(\w+)>")
BODY = {"value": "n", "reason": "Why not.", "text": "Well?", "roles": ["editor"], "kind": "fast"}


def client_with_every_role(study):
    member = make_member(study, "someone", *Role)
    headers = {"Authorization": f"Bearer {tokens.create(member.user, 'Tests')}"}
    client = Client(headers=headers, raise_request_exception=False)
    client.force_login(member.user)
    return client, member


def test_no_address_crashes_on_an_id_or_a_name_that_cannot_exist(study):
    client, member = client_with_every_role(study)
    odd = {"int": HUGE, "str": "a%00b", "uuid": "00000000-0000-4000-8000-000000000000"}
    crashed = set()

    for name, address in routes().items():
        parts = PART.findall(address)
        if not any(kind in ("int", "str") for kind, _ in parts):
            continue
        # Where an address has two ids, the second is reached only if the first is real.
        real = {"slug": "trial"} | ({"member_id": member.pk} if len(parts) > 2 else {})
        path = "/" + PART.sub(lambda x, real=real: str(real.get(x[2]) or odd[x[1]]), address)
        replies = [client.get(path)]
        if address.startswith("api/"):
            sends = (client.post, client.put, client.patch, client.delete)
            replies += [send(path, BODY, "application/json") for send in sends]
        else:
            replies.append(client.post(path, BODY))
        crashed |= {name for reply in replies if reply.status_code == 500}

    assert crashed == set()


def test_no_filter_crashes_on_a_huge_number_or_nul(study):
    client, _ = client_with_every_role(study)
    ingest(study, row(label="con", annotator="ann"))
    lists = {
        "/api/v1/studies/trial/pairs/": "annotator text page_size",
        "/api/v1/studies/trial/conflicts/": "annotator page",
        "/studies/trial/adjudicate/": "annotator page",
        "/studies/trial/pairs/": "annotator paper",
        "/studies/trial/timesheets/": "person first",
        "/studies/trial/audit/": "person",
    }

    crashed = {
        (path, name)
        for path, names in lists.items()
        for name in names.split()
        for value in (HUGE, "a\0b")
        if client.get(path, {name: value}).status_code == 500
    }

    assert crashed == set()
