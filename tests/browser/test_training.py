import pytest
from playwright.sync_api import expect

from tests.browser.chromium import press, read_on
from tests.factories import add_gold, add_papers, change

pytestmark = pytest.mark.browser


@pytest.fixture
def trainee(study, cast):
    change(study, training_required=True, first_round_size=2, second_round_size=2)
    add_gold(study, papers=2, labels="cn")
    add_papers(study)
    return cast.ann


def right_key(page):
    """The first pair of each invented paper is the C."""
    return "c" if "Part 0" in page.locator(".comments").inner_text() else "n"


def go(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_an_annotator_passes_both_rounds_by_keyboard(trainee, page_of):
    page = page_of(trainee)
    page.goto("/studies/trial/label/")
    with page.expect_navigation():
        page.get_by_role("link", name="Go to the training").click()
    go(page, "Enter")

    read_on(page)
    press(page, "x")
    expect(page.locator(".verdict")).to_contain_text("You answered CON. The experts say")
    press(page, "Enter")
    read_on(page)
    page.context.set_offline(True)
    page.keyboard.press(right_key(page))
    expect(page.locator("#failure")).to_contain_text("Your answer is kept here")
    page.context.set_offline(False)
    press(page, "r")
    expect(page.locator(".verdict")).to_contain_text("Right: it is")
    go(page, "Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Round one: finished")
    go(page, "Enter")
    go(page, "Enter")

    read_on(page)
    press(page, right_key(page))
    expect(page.locator(".verdict")).to_have_count(0)
    page.reload()
    expect(page.locator(".round-progress")).to_contain_text("Round two: 1 of 2 answered")
    read_on(page)
    go(page, right_key(page))
    expect(page.get_by_role("heading", level=1)).to_have_text("Round two: you passed")
    go(page, "Enter")

    read_on(page)
    go(page, "q")
    expect(page.get_by_label("Question")).to_be_focused()
    page.keyboard.type("Is one part enough?")
    go(page, "Enter")
    expect(page.locator(".outcome")).to_contain_text("The answer will come to your inbox")
