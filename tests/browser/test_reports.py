"""An editor's round, by keyboard."""

import pytest
from playwright.sync_api import expect

from annotation.models.reports import Disagreement
from tests.browser.chromium import serious_faults
from tests.reports import CLEAR, MUDDLED, NOVEL, OLD

pytestmark = pytest.mark.browser


def test_an_editor_pastes_checks_copies_a_note_and_filters(cast, page_of, work):
    page = page_of(cast.editor)
    # Before the page loads: one that is already open may send a request past a new route.
    page.route("**/findings/*/", lambda route: route.abort(), times=1)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("link", name="Add reviews").first.click()
    page.get_by_role("button", name="Add a review").click()
    for number, text in enumerate([f"{CLEAR} {NOVEL}", MUDDLED, "Fine.", OLD], 1):
        page.get_by_label(f"Text of review {number}").fill(text)
    page.get_by_role("button", name="Compare the reviews").click()
    expect(page.get_by_text("appears here when it is ready")).to_be_visible()
    work()

    expect(page.locator("mark.current")).to_have_text([CLEAR, MUDDLED])
    assert serious_faults(page) == []
    page.keyboard.press("n")
    expect(page.locator("#announcement")).to_have_text("Copied")
    assert f"“{MUDDLED}”" in page.evaluate("navigator.clipboard.readText()")

    page.keyboard.press("c")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.locator("#finding-1")).to_contain_class("current")
    page.keyboard.press("r")
    expect(page.locator("mark.current")).to_have_text([NOVEL, OLD])
    expect(page.locator("mark.current").last).to_be_in_viewport()
    page.keyboard.press("x")
    expect(page.get_by_role("button", name="Dismissed")).to_be_visible()
    page.keyboard.press("k")
    page.keyboard.press("d")
    expect(page.locator("#announcement")).to_have_text("Finding 1: confirmed, discussed.")
    marks = Disagreement.objects.order_by("number").values_list("verdict", "stage")
    assert list(marks) == [("confirmed", "discussed"), ("dismissed", "")]
    assert serious_faults(page) == []

    page.keyboard.press("[")
    expect(page.get_by_role("row").last).to_contain_text("1 discussed")
    page.get_by_label("Aspect").select_option("originality")
    expect(page.get_by_text("No paper fits these filters")).to_be_visible()
