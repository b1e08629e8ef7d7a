"""No address of one study reaches a thing of another, even for someone who runs both."""

import re
import uuid
from datetime import timedelta

from django.apps import apps
from django.core.files.base import ContentFile
from django.test import Client

from annotation.domain import access, demo, people, studies, tokens, uploads
from annotation.domain.quality import voiding
from annotation.domain.queue import leases
from annotation.domain.releases import freezing
from annotation.models import Role, User
from tests.factories import add_papers, change, label_next
from tests.routes import routes

PART = re.compile(r"<\w+:(\w+)>")
# Parts of an address that name no row.
FIXED = {"slug": "other", "step": 1, "version": 1, "kind": "fast"}
TABLES = {model.__name__.lower(): model for model in apps.get_app_config("annotation").get_models()}
# The table of each `NAME_id`, where that is not NAME: anywhere, and under `reports/`.
NAMED = {
    "person": "member",
    "round": "traininground",
    "finding": "disagreement",
    "bar": "reportbar",
}
IN_REPORTS = {"paper": "reportedpaper", "report": "reportedpaper", "upload": "reportupload"}
# Enough for most forms to be valid.
BODY = {"value": "n", "label": "n", "reason": "Why not.", "text": "Well?", "roles": ["editor"]}


def rows():
    kept = (model for name, model in TABLES.items() if name not in ("apitoken", "workspan"))
    return {model: list(model.objects.order_by("pk").values_list()) for model in kept}


def fill_the_demo(user):
    """Give it a row of each kind that an address can name."""
    member = people.enrol(studies.find_study("demo"), user, Role)
    change(member, qualification="waived")
    freezing.freeze_now(member.study, "v1")
    uploads.receive(member, [ContentFile(b"{}", "some.jsonl")])
    label_next(member)
    voter = member.study.members.filter(user=None).first()
    voiding.void(member, voter.pk, start=voter.joined_at - timedelta(days=999))
    member.report_bars.create(key="another paper", set_by=member)
    leases.next_lease(member)


def thing_of_the_demo(part, address):
    if part == "name":
        return "v1"
    if part == "token":
        return TABLES["exercise" if "training/" in address else "lease"].objects.latest("pk").token
    name, names = part.removesuffix("_id"), NAMED | (IN_REPORTS if "reports/" in address else {})
    return TABLES[names.get(name, name)].objects.earliest("pk").pk


def test_another_studys_id_gets_the_answer_that_no_id_gets_and_changes_nothing(db):
    demo.load()
    user = User.objects.get(username="annotator-2")
    fill_the_demo(user)
    other = studies.create_study("Other", training_required=False)
    people.enrol(other, user, Role)
    own = {
        "member_id": access.member_of(user, "other").pk,
        "paper_id": add_papers(other)[0].paper_id,
    }
    own["venue_id"] = other.venues.create(name="Own").pk
    own["bar_id"] = 999_999
    client = Client(headers={"Authorization": f"Bearer {tokens.create(user, 'Tests')}"})
    client.force_login(user)

    def answers(address, **values):
        path = "/" + PART.sub(lambda part: str((FIXED | own | values)[part[1]]), address)
        replies = [client.get(path)]
        if address.startswith("api/"):
            sends = (client.post, client.put, client.patch, client.delete)
            replies += [send(path, BODY, "application/json") for send in sends]
        else:
            replies.append(client.post(path, BODY))
        assert not any(b"Demo (invented" in reply.getvalue() for reply in replies), path
        return [reply.status_code for reply in replies]

    before, differing, tried = rows(), [], 0
    for name, address in routes().items():
        for part in set(PART.findall(address)) - set(FIXED) if "studies/" in address else ():
            real = thing_of_the_demo(part, address)
            nothing = uuid.uuid4() if isinstance(real, uuid.UUID) else 999_999
            tried += 1
            found = answers(address, **{part: real})
            assert not {401, 429, 500} & set(found), name
            if set(found) - {404, 405} and found != answers(address, **{part: nothing}):
                differing.append(name)

    assert differing == []
    assert tried > 60
    assert rows() == before
    pair = "studies/<slug:slug>/pairs/<int:pair_id>/"
    assert (
        client.get(
            "/" + PART.sub("{}", pair).format("demo", thing_of_the_demo("pair_id", pair))
        ).status_code
        == 200
    )
