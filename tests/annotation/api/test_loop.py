import hashlib
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.domain import hours, working
from corpus.writing import write_papers
from tests.factories import add_papers, change, paper


def test_a_study_from_upload_to_release(study, cast, api_of):
    admin, ann, ben, eve = map(api_of, (cast.admin, cast.ann, cast.ben, cast.eve))
    file = SimpleUploadedFile("papers.jsonl", "".join(write_papers([paper("p", 3)])).encode())
    upload = admin("POST", "uploads/", {"files": [file]}, format="multipart", status=202)["id"]
    working.work("slow")
    assert admin("GET", f"uploads/{upload}/")["state"] == "ready"
    admin("POST", f"uploads/{upload}/import/", status=202)
    working.work("slow")
    assert admin("GET", f"uploads/{upload}/")["added"]["pairs"] == 3

    for api, values in [(ann, "cnc"), (ben, "cnn")]:
        for value in values:
            token = api("POST", "leases/next/")["token"]
            for _ in range(2):
                api("PUT", f"leases/{token}/label/", {"value": value, "basis": "=why"})
        api("POST", "leases/next/", status=204)
    assert study.labels.count() == 6
    assert admin("GET", "agreement/")["mean_kappa"] == pytest.approx(0.4)

    conflict = eve("POST", "conflicts/next/")
    assert [(v["annotator"], v["value"]) for v in conflict["votes"]] == [("ann", "c"), ("ben", "n")]
    eve("PUT", f"pairs/{conflict['pair']['id']}/decision/", {"value": "c", "severity": "low"})
    assert [entry["locked"] for entry in ben("GET", "leases/")["results"]] == [True, False, False]
    rows = admin("GET", "export/?format=jsonl").splitlines()
    assert [json.loads(row)["label"] for row in rows] == ["c", "n", "c"]

    job = admin("POST", "releases/", {"name": "v1"}, status=202)["id"]
    working.work("slow")
    assert admin("GET", f"jobs/{job}/")["state"] == "done"
    digest = hashlib.sha256(admin("GET", "releases/v1/download/")).hexdigest()
    assert digest == admin("GET", "releases/v1/")["sha256"]


def test_a_lease_holds_the_pair_and_its_context_and_nothing_else(study, cast, api_of):
    (pair,) = add_papers(study)
    key = pair.paper.key

    lease = api_of(cast.ann)("POST", "leases/next/")

    assert set(lease) == {"token", "expires_at", "pair", "paper", "reviews", "guidelines_version"}
    assert lease["pair"] == {
        "paper_id": key,
        "hypothesis": f"Paper {key} reads well.",
        "premise": f"Part 0 of {key} is muddled.",
        "aspect": "clarity",
        "s1": "positive",
        "s2": "negative",
    }


def test_leases_undo_and_skip_hold_as_on_the_pages(study, cast, api_of):
    add_papers(study)
    ann, ben, cat = map(api_of, (cast.ann, cast.ben, cast.cat))
    token = ann("POST", "leases/next/")["token"]
    ben("POST", "leases/next/")
    cat("POST", "leases/next/", status=204)
    cat("PUT", f"leases/{token}/label/", {"value": "c"}, status=404)

    label = ann("PUT", f"leases/{token}/label/", {"value": "c"})
    ann("DELETE", f"leases/{token}/label/", status=204)
    ann("POST", f"leases/{token}/skip/", status=204)

    assert set(label) == {"value", "severity", "basis", "current", "created_at"}
    assert cat("POST", "leases/next/")["pair"]["aspect"] == "clarity"


def test_the_daily_limit_holds(study, cast, api_of, clock):
    change(study, daily_minutes=1)
    add_papers(study, pairs=2)
    ann = api_of(cast.ann)
    token = ann("POST", "leases/next/")["token"]
    clock.advance(seconds=70)
    ann("PUT", f"leases/{token}/label/", {"value": "n"})

    assert ann("POST", "leases/next/", status=409)["error"]["code"] == "no_work"
    assert hours.today(cast.ann).worked.seconds == 70


def test_a_change_to_a_member_is_whole_or_absent(cast, api_of):
    admin = api_of(cast.admin)

    admin(
        "PATCH", f"members/{cast.admin.pk}/", {"hourly_rate": "9.50", "active": False}, status=409
    )
    changed = admin("PATCH", f"members/{cast.ann.pk}/", {"hourly_rate": "9.50", "paused": True})

    assert admin("GET", f"members/{cast.admin.pk}/")["hourly_rate"] is None
    assert (changed["hourly_rate"], changed["paused"]) == ("9.50", True)


def test_an_invitation_link_opens_the_joining_page(cast, api_of, client):
    link = api_of(cast.admin)("POST", "invitations/", {"roles": ["expert"]}, status=201)["link"]

    assert "invites you as expert" in client.get(link).text


def test_jobs_are_requested_and_cancelled_and_only_a_site_admin_names_a_model(cast, api_of):
    admin = api_of(cast.admin)
    job = admin("POST", "jobs/", {"kind": "refit"}, status=202)

    assert admin("POST", f"jobs/{job['id']}/cancel/")["state"] == "cancelled"
    admin("POST", "jobs/", {"kind": "classifier", "base": "a/folder"}, status=403)
