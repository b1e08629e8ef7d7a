"""The HTML report, in a browser."""

import pytest
from playwright.sync_api import expect

from modeling.report import render
from tests.browser.chromium import find_chromium, launched, serious_faults
from tests.modeling.report.invented import (
    COMPLAINTS,
    PAPER,
    PRAISE,
    QUIET_PAPER,
    QUIET_REPORT,
    REPORT,
)

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(not find_chromium(), reason="Chromium is not installed"),
]


def test_a_chair_reads_filters_and_prints_the_file(tmp_path):
    path = tmp_path / "report.html"
    chunks = render([QUIET_REPORT, REPORT], [QUIET_PAPER, PAPER], format="html")
    path.write_text("".join(chunks), encoding="utf-8")
    with launched() as browser:
        page, heard = browser.new_page(), []
        page.on("request", lambda request: heard.append(request.url))
        page.on("console", lambda message: heard.append(message.text))
        page.on("pageerror", heard.append)
        page.goto(path.as_uri())
        expect(page.locator(".triage tbody th")).to_have_text(["On tides p1", "p0"])
        expect(page.locator("#p1 .grid strong")).to_have_text(["+ praises", "\u2212 criticises"])
        expect(page.locator("#p1 .review").first).to_have_text(PAPER.reviews[0].text + "1")

        page.locator("#p1-f1 figcaption a").first.click()
        expect(page.locator("mark.current")).to_have_text([PRAISE, *COMPLAINTS])
        page.get_by_label("Finding 1").last.click()
        expect(page.locator(":target")).to_have_id("p1-f1")
        assert heard == [path.as_uri()]
        assert serious_faults(page) == []

        page.get_by_label("Severity").select_option("High")
        expect(page.locator("article:visible h2")).to_have_text(["On tides"])
        page.emulate_media(media="print")
        expect(page.locator(".filters")).to_be_hidden()
        expect(page.locator(".advice").first).to_be_visible()
