import pytest
from playwright.sync_api import expect

from annotation.models import Label
from corpus import records
from tests.browser.chromium import press, read_on, sign_in
from tests.factories import PASSWORD, add_papers, ingest, review

pytestmark = pytest.mark.browser


def saved():
    return list(Label.objects.order_by("id").values_list("value", "severity", "basis", "current"))


def test_the_flowchart_by_keyboard_with_undo_skip_and_revision(study, cast, page_of):
    add_papers(study, pairs=3)
    page = page_of(cast.ann)
    step = page.locator(".steps [aria-current]")

    expect(step).to_contain_text("Read the paper")
    page.keyboard.press("c")
    page.keyboard.press("Enter")
    expect(step).to_contain_text("Read the reviews")
    page.keyboard.press("Enter")
    expect(step).to_contain_text("Decide")
    assert saved() == []
    page.keyboard.press("b")
    page.keyboard.type("such nonsense\n")
    page.keyboard.press("h")
    press(page, "c")
    assert saved() == [("c", "high", "such nonsense", True)]

    expect(step).to_contain_text("Decide")
    page.keyboard.press("1")
    expect(page.get_by_text("Invented.", exact=True)).to_be_visible()
    press(page, "u")
    expect(page.locator(".comments")).to_contain_text("Part 0")
    read_on(page)
    press(page, "x")
    press(page, "s")
    expect(page.locator(".comments")).to_contain_text("Part 2")

    with page.expect_navigation():
        page.keyboard.press("y")
    with page.expect_navigation():
        for key in ("j", "j", "Enter"):
            page.keyboard.press(key)
    read_on(page)
    page.keyboard.press("n")
    expect(page.get_by_text("Saved as N.")).to_be_visible()
    assert [(value, current) for value, _, _, current in saved()] == [
        ("c", False),
        ("con", False),
        ("n", True),
    ]


def test_comments_deep_in_long_reviews_are_in_view_and_markup_stays_text(study, cast, page_of):
    filler = [("An aside about owls, at some length.\n", "summary")] * 80
    script = "<img src=x onerror=alert(1)> & <b>bold</b>."
    reviews = (
        review(*filler, (script, "clarity_positive"), *filler),
        review(*filler, ("Dull.", "clarity_negative")),
    )
    ingest(study, records.Paper("p", reviews, title=script, url="javascript:alert(1)"))
    page = page_of(cast.ann)
    expect(page.locator(".paper-title")).to_have_text(script)
    expect(page.get_by_text("Open the paper")).to_have_count(0)

    page.keyboard.press("Enter")

    expect(page.locator("mark")).to_have_text([script, "Dull."])
    for mark in page.locator("mark").all():
        expect(mark).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("fault", ["request lost", "reply lost", "signed out"])
def test_a_failed_request_says_so_and_a_retry_makes_one_label(study, cast, page_of, fault):
    add_papers(study, pairs=2)
    page = page_of(cast.ann)

    def lose(route):
        if fault == "reply lost":
            route.fetch()
        route.abort()

    if fault != "signed out":
        page.route("**/label/*/", lose, times=1)
        # A page that is already open may send a request past a new route.
        page.reload()
    read_on(page)
    page.get_by_label("Basis").fill("Kept")
    page.keyboard.press("Escape")
    if fault == "signed out":
        page.context.clear_cookies(name="sessionid")
    page.keyboard.press("c")
    expect(page.get_by_role("alert")).to_contain_text("Not saved.")
    expect(page.get_by_label("Basis")).to_have_value("Kept")
    if fault == "signed out":
        sign_in(page.context.new_page(), "ann", PASSWORD)
    press(page, "r")

    expect(page.get_by_role("alert")).to_be_hidden()
    assert saved() == [("c", "", "Kept", True)]


def test_a_double_click_labels_one_pair_and_the_controls_do_not_move(study, cast, page_of):
    add_papers(study, pairs=3)
    page = page_of(cast.ann)
    read_on(page)
    button = page.locator("[data-key=n]")
    before = button.bounding_box()

    button.dblclick()

    expect(page.locator(".comments")).to_contain_text("Part 1")
    assert saved() == [("n", "", "", True)]
    assert button.bounding_box() == before
