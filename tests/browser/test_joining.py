import pytest
from playwright.sync_api import expect

from annotation.domain import invitations, suggestions
from corpus import records
from tests.factories import PASSWORD, ingest, review

pytestmark = pytest.mark.browser


def test_a_newcomer_flags_and_proposes_by_keyboard(study, cast, live_server, open_site, page_of):
    first = review(("It reads well.", "clarity_positive"), ("Proofs hold.", "substance_positive"))
    second = review(("It is muddled.", "clarity_negative"), ("Lemmas fail.", "soundness_negative"))
    ingest(study, records.Paper("p", (first, second)))
    page = open_site(live_server.url)
    zone = {"timezoneId": "Asia/Calcutta"}
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", zone)

    page.goto(f"/join/{invitations.invite(cast.admin, ['annotator'])}/")
    page.get_by_label("Username").fill("nia")
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The password again").fill(PASSWORD)

    def leave_by(*keys):
        with page.expect_navigation():
            for key in keys:
                page.keyboard.press(key)

    leave_by("Enter")
    leave_by("f")
    leave_by("2", "o", "Enter")
    expect(page.locator(".outcome")).to_contain_text("Flagged")
    leave_by("a")
    leave_by("1", "ArrowDown", "2", "ArrowDown", "a", "s", "o", "Escape", "p", "Enter")
    expect(page.locator(".outcome")).to_contain_text("Proposed")

    flag, proposal = suggestions.waiting(cast.eve)
    assert flag.member.user.time_zone in ("Asia/Calcutta", "Asia/Kolkata")
    assert (flag.comment.text, flag.new_aspect, flag.new_sentiment) == (
        "It is muddled.",
        "clarity",
        "positive",
    )
    assert (proposal.comment.text, proposal.other.text) == ("Proofs hold.", "Lemmas fail.")
    assert (proposal.aspect, proposal.sentiment) == ("soundness", "positive")

    page = page_of(cast.eve)
    page.goto("/studies/trial/suggestions/")
    leave_by("c")
    expect(page.get_by_role("status")).to_have_text("Confirmed. Pairs: 1 excluded.")
    page.get_by_role("link", name="Review 1 and its tags").click()
    page.get_by_label("Add a tag to sentence 2").select_option(label="Soundness, positive")
    page.get_by_role("button", name="Save the tags").click()
    expect(page.get_by_role("status")).to_have_text("The tags are saved. Pairs: 1 made.")
