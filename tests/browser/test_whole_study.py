"""A new study in the browser, from its first admin and invitations to the timesheet."""

import csv
from decimal import ROUND_HALF_UP, Decimal

import pytest
from playwright.sync_api import expect

from annotation.domain import first_run
from annotation.models import Study
from tests.browser.chromium import all_faults, press, read_on
from tests.factories import PASSWORD, add_gold, add_papers

pytestmark = pytest.mark.browser


def check(page):
    assert all_faults(page) == []


def click(page, name):
    control = page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name))
    with page.expect_navigation():
        control.first.click()


def leave_by(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def register(page, link, name):
    page.goto(link)
    if name in ("ada", "ann"):
        check(page)
    page.get_by_label("Username").fill(name)
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The password again").fill(PASSWORD)
    leave_by(page, "Enter")
    return page


def invite(admin, role):
    admin.goto("/studies/owls/members/invite/")
    admin.get_by_label("Annotator:").uncheck()
    admin.get_by_label(f"{role}:").check()
    click(admin, "Make the link")
    return admin.get_by_label("The link").input_value()


def right_key(page):
    """The first pair of each invented paper is the C."""
    read_on(page)
    return "c" if "Part 0" in page.locator(".comments").inner_text() else "n"


def pass_training(page, look):
    page.goto("/studies/owls/label/")
    click(page, "Go to the training")
    leave_by(page, "Enter")
    for move_on in (press, leave_by):
        press(page, right_key(page))
        expect(page.locator(".verdict")).to_contain_text("Right")
        look(page)
        move_on(page, "Enter")
    leave_by(page, "Enter")
    leave_by(page, "Enter")
    for move_on in (press, leave_by):
        key = right_key(page)
        look(page)
        move_on(page, key)
    expect(page.get_by_role("heading", level=1)).to_have_text("Round two: you passed")
    look(page)
    leave_by(page, "Enter")


def test_a_study_from_invitation_to_timesheet(live_server, open_site):
    admin = register(open_site(live_server.url), f"/set-up/{first_run.new_link()}/", "ada")
    admin.goto("/new-study/")
    admin.get_by_label("Name").fill("Owls")
    click(admin, "Create the study")
    admin.goto("/studies/owls/settings/")
    settings = {"round one": "2", "round two": "2", "hidden checks": "0", "Hourly rate": "1800.50"}
    for label, value in settings.items():
        admin.get_by_label(label).fill(value)
    click(admin, "Save")
    study = Study.objects.get()
    add_gold(study, papers=2)
    add_papers(study, pairs=2)

    ann, ben, eve = (
        register(open_site(live_server.url), invite(admin, role), name)
        for name, role in [("ann", "Annotator"), ("ben", "Annotator"), ("eve", "Expert")]
    )
    for page, keys in [(ann, "cn"), (ben, "nn")]:
        pass_training(page, look=check if page is ann else lambda page: None)
        for key in keys:
            read_on(page)
            press(page, key)
        expect(page.get_by_text("Nothing left to label")).to_be_visible()

    eve.reload()
    leave_by(eve, "d")
    read_on(eve)
    eve.get_by_label("Reason").fill("Both are about the prose.")
    click(eve, "Yes: a contradiction")
    ben.reload()
    click(ben, "1 unread")
    expect(ben.get_by_role("main")).to_contain_text("Both are about the prose.")
    check(ben)
    assert sorted(study.pairs.filter(gold=False).values_list("label", "provenance", "votes")) == [
        ("c", "expert", 2),
        ("n", "agreed", 2),
    ]
    assert study.labels.count() == 4

    admin.goto("/studies/owls/timesheets/?first=2000-01-01&last=2999-01-01")
    with admin.expect_download() as download:
        admin.get_by_role("link", name="Download CSV").click()
    lines = list(csv.DictReader(download.value.path().read_text().splitlines()))
    assert {"ann", "ben"} <= {line["person"] for line in lines}
    for line in lines:
        pay = Decimal("1800.50") * int(line["seconds"]) / 3600
        assert Decimal(line["pay"]) == pay.quantize(Decimal("0.01"), ROUND_HALF_UP) > 0
