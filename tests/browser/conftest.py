import os

import pytest

from tests.browser.chromium import find_chromium, launched, sign_in
from tests.factories import PASSWORD


@pytest.fixture(scope="package")
def browser():
    if find_chromium() is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed; put it on PATH or name it in CHROMIUM")
    with launched() as browser:
        yield browser


@pytest.fixture
def open_site(browser):
    """Open a site in a browser profile of its own. A script error or a blocked load fails."""
    contexts, errors = [], []

    def open_site(url):
        context = browser.new_context(base_url=url, viewport={"width": 1280, "height": 800})
        contexts.append(context)
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda note: "Security Policy" in note.text and errors.append(note.text))
        return page

    yield open_site
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page_of(live_server, open_site):
    """Open the test database's site, signed in as a member."""

    def page_of(member):
        page = open_site(live_server.url)
        sign_in(page, member.user.username, PASSWORD)
        return page

    return page_of
