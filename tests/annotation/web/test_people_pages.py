import re
from decimal import Decimal

import pytest
from django.test import Client
from django.urls import reverse

from annotation.domain import configuring, first_run, guidelines, invitations
from annotation.domain.queue import leases
from annotation.models import Study, User
from tests.factories import PASSWORD, add_papers, change

NEWCOMER = {"username": "nia", "password": PASSWORD, "again": PASSWORD, "time_zone": "Asia/Tokyo"}


def url(route, *arguments):
    return reverse(route, args=["trial", *arguments])


def link_on(response):
    return re.search(r'id="link" value="([^"]+)"', response.text)[1]


def settings_form(client):
    """What a browser would send from the settings page as it was loaded."""
    sent = {}
    for group in client.get(url("settings")).context["groups"]:
        for field in group:
            sent[f"initial-{field.name}"] = field.value()
            if field.value() is not False:
                sent[field.name] = field.value()
    return sent


def test_the_first_administrator_runs_earlier_studies_and_creates_another(study, client):
    assert "no administrator yet" in client.get(reverse("sign-in")).text
    link = reverse("set-up", args=[first_run.new_link()])
    assert client.post(link, NEWCOMER).url == "/"
    assert client.get(url("study")).url == url("checklist")
    assert client.get(url("checklist")).context["next"].title == "Import papers"
    assert client.post(reverse("new-study"), {"name": "Next"}).url == "/studies/next/checklist/"
    assert "already a study" in client.post(reverse("new-study"), {"name": "Next"}).text
    assert Client().get(link).status_code == 404
    assert "no administrator yet" not in Client().get(reverse("sign-in")).text


def test_a_study_admin_cannot_create_studies(cast, client_of):
    assert client_of(cast.admin).post(reverse("new-study"), {"name": "Mine"}).status_code == 403
    assert Study.objects.count() == 1


def test_an_invited_person_makes_an_account_after_a_slip(cast, client_of, client):
    admin = client_of(cast.admin)
    link = link_on(admin.post(url("invite"), {"roles": ["expert"], "days": 3, "note": "<b>Nia"}))
    assert "&lt;b&gt;Nia" in admin.get(url("members")).text
    assert "passwords differ" in client.post(link, NEWCOMER | {"again": "other"}).text
    assert "is taken" in client.post(link, NEWCOMER | {"username": "ANN"}).text
    assert client.post(link, NEWCOMER, follow=True).request["PATH_INFO"] == url("conflicts")
    assert User.objects.get(username="nia").time_zone == "Asia/Tokyo"
    assert Client().post(link, NEWCOMER | {"username": "other"}).status_code == 404


def test_opening_an_invitation_does_not_spend_it_and_an_account_can_accept(cast, client_of):
    link = reverse("join", args=[invitations.invite(cast.admin, ["expert"])])
    client = client_of(cast.ann)
    assert "Join as ann" in client.get(link).text
    client.post(link)
    cast.ann.refresh_from_db()
    assert cast.ann.roles == ["annotator", "expert"]


def test_a_reset_signs_the_person_in_and_other_browsers_out(cast, client_of, client):
    old = client_of(cast.ann)
    link = link_on(client_of(cast.admin).post(url("reset-link", cast.ann.pk)))
    assert "too common" in client.post(link, {"password": "password", "again": "password"}).text
    client.post(link, {"password": "a new secret", "again": "a new secret"})
    assert [each.get(url("history")).status_code for each in (client, old)] == [200, 302]


def test_a_person_changes_their_password_and_zone(cast, client_of):
    client, page = client_of(cast.ann), reverse("account")
    sent = {"form": "password", "password": "a new secret", "again": "a new secret"}
    assert "not your current password" in client.post(page, sent | {"old": "wrong"}).text
    assert "is changed" in client.post(page, sent | {"old": PASSWORD}, follow=True).text
    assert "valid choice" in client.post(page, {"form": "zone", "time_zone": "../x"}).text
    client.post(page, {"form": "zone", "time_zone": "Europe/Oslo"})
    user = User.objects.get(username="ann")
    assert (user.check_password("a new secret"), user.time_zone) == (True, "Europe/Oslo")


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("12.10", Decimal("12.10")), ("0", 0), ("", None), ("-1", 5), ("NaN", 5), ("1e30", 5)],
)
def test_a_rate_is_exact_or_refused(cast, client_of, typed, stored):
    change(cast.ann, hourly_rate=5)
    client_of(cast.admin).post(url("member-rate", cast.ann.pk), {"rate": typed})
    cast.ann.refresh_from_db()
    assert cast.ann.hourly_rate == stored


def test_the_settings_page_has_every_setting(cast, client_of):
    groups = client_of(cast.admin).get(url("settings")).context["groups"]
    assert {name for group in groups for name in group.fields} == set(configuring.SETTINGS)


def test_a_settings_page_left_open_undoes_no_other_change(study, cast, client_of):
    client = client_of(cast.admin)
    sent = settings_form(client)
    configuring.change_settings(cast.admin, {"lease_minutes": 45, "experts_decide_own": True})
    assert (
        "less than or equal to 5"
        in client.post(url("settings"), sent | {"labels_per_pair": 9}).text
    )
    saved = client.post(url("settings"), sent | {"currency": "eur"}, follow=True)
    assert "Saved: currency." in saved.text
    study.refresh_from_db()
    assert (study.lease_minutes, study.experts_decide_own, study.currency) == (45, True, "EUR")


def test_an_admin_finds_a_paper_and_bars_a_member(study, cast, client_of):
    paper = add_papers(study, papers=3)[1].paper
    client, page = client_of(cast.admin), url("member", cast.ann.pk)
    assert list(client.get(page, {"paper": f"on {paper.key}\0"}).context["page"]) == [paper]
    assert (
        "Co-author"
        in client.post(url("bar", cast.ann.pk, paper.pk), {"reason": "Co-author"}, follow=True).text
    )
    client.post(url("unbar", cast.ann.pk, paper.pk))
    assert cast.ann.bars.count() == 0


def test_people_step_back_only_once_they_confirm(study, cast, client_of):
    [pair] = add_papers(study)
    token = leases.next_lease(cast.ann).token
    for member, page in [
        (cast.ann, url("step-back", token)),
        (cast.eve, url("step-back-paper", pair.paper_id)),
    ]:
        client = client_of(member)
        assert pair.paper.title in client.get(page).text
        assert member.bars.count() == 0
        client.post(page)
        assert member.bars.get().paper == pair.paper
    assert client_of(cast.ben).get(url("step-back-paper", pair.paper_id)).status_code == 403


def test_a_clash_comes_back_with_both_texts_and_can_then_be_saved(study, cast, client_of):
    guidelines.save(cast.admin, "Rule.", base=1, note="Start")
    guidelines.save(cast.admin, "Their rule.", base=2, note="Theirs")
    client = client_of(cast.eve)
    clash = client.post(url("guidelines-edit"), {"text": "My rule.", "base": 2, "note": "Mine"})
    form = clash.context["form"]
    assert "My rule.\n======= saved meanwhile\nTheir rule." in form["text"].value()
    sent = {"text": "Our <i>rule</i>.", "base": form["base"].value(), "note": "Both"}
    shown = client.post(url("guidelines-edit"), sent, follow=True).text
    assert "Saved as version 4." in shown
    assert "<i>" not in shown
    assert client.get(url("guidelines-history")).context["page"].paginator.count == 4


def test_an_expert_corrects_tags_without_undoing_a_colleagues(study, cast, client_of):
    pair, _ = add_papers(study, pairs=2)
    client, page = client_of(cast.eve), url("review-tags", pair.second.review_id)
    rows = client.get(page).context["rows"]
    shown = [row.tags[0][0] for row in rows]
    client_of(cast.eli).post(page, {"add": ["0:4:summary:", ""]})
    saved = client.post(page, {"shown": shown, "keep": shown[:1]}, follow=True)
    assert "Pairs: 1 withdrawn." in saved.text
    assert [[tag[1:] for tag in row.tags] for row in saved.context["rows"]] == [
        [("Clarity, negative", ""), ("Summary", "Part")],
        [],
    ]
    assert client.post(page, {"add": "nonsense"}).status_code == 409
