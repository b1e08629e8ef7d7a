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
from annotation.models.training import Exercise
from tests.factories import add_papers, change, label_next
from tests.routes import routes

PART = re.compile(r"<\w+:(\w+)>")
# Parts of an address that name no row.
FIXED = {"slug": "other", "step": 1, "version": 1, "kind": "fast"}
TABLES = {model.__name__.lower(): model for model in apps.get_app_config("annotation").get_models()}
TABLES |= {"person": TABLES["member"], "round": TABLES["traininground"]}
# Enough for most forms to be valid.
BODY = {"value": "n", "label": "n", "reason": "Why not.", "text": "Well?", "roles": ["editor"]}


def rows():
    kept = (model for name, model in TABLES.items() if name not in ("apitoken", "workspan"))
    return {model: list(model.objects.order_by("pk").values_list()) for model in kept}


def things_of_the_demo(user):
    """For each part of an address, a value that names something which the user may open there."""
    member = people.enrol(studies.find_study("demo"), user, Role)
    change(member, qualification="waived")
    freezing.freeze_now(member.study, "v1")
    uploads.receive(member, [ContentFile(b"{}", "some.jsonl")])
    label_next(member)
    voter = member.study.members.filter(user=None).first()
    voiding.void(member, voter.pk, start=voter.joined_at - timedelta(days=999))
    ids = {f"{name}_id": table.objects.order_by("pk").last() for name, table in TABLES.items()}
    return {name: row.pk for name, row in ids.items() if row} | {
        "token": leases.next_lease(member).token,
        "exercise": Exercise.objects.first().token,
        "name": "v1",
    }


def test_another_studys_id_gets_the_answer_that_no_id_gets_and_changes_nothing(db):
    demo.load()
    user = User.objects.get(username="annotator-2")
    foreign = things_of_the_demo(user)
    other = studies.create_study("Other", training_required=False)
    people.enrol(other, user, Role)
    own = {
        "member_id": access.member_of(user, "other").pk,
        "paper_id": add_papers(other)[0].paper_id,
    }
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
            real = foreign["exercise" if part == "token" and "training/" in address else part]
            nothing = uuid.uuid4() if isinstance(real, uuid.UUID) else 999_999
            tried += 1
            if answers(address, **{part: real}) != answers(address, **{part: nothing}):
                differing.append(name)

    assert differing == []
    assert tried > 60
    assert rows() == before
    pair = "studies/<slug:slug>/pairs/<int:pair_id>/"
    assert (
        client.get("/" + PART.sub("{}", pair).format("demo", foreign["pair_id"])).status_code == 200
    )
