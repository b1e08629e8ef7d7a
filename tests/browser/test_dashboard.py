import pytest
from playwright.sync_api import expect

from tests.votes import add_votes

pytestmark = pytest.mark.browser


def test_an_admin_downloads_a_chart_and_follows_a_cell_to_a_pair(study, cast, page_of):
    add_votes(study)
    page = page_of(cast.admin)
    page.goto(f"/studies/{study.slug}/dashboard/dataset/")
    for kind, start in {"SVG": "<svg xmlns=", "CSV": "Aspect,C,N\n"}.items():
        with page.expect_download() as download:
            page.get_by_role("link", name=f"{kind} of C and N by aspect").click()
        assert download.value.suggested_filename == f"c-and-n-by-aspect.{kind.lower()}"
        assert download.value.path().read_text().startswith(start)

    page.get_by_role("link", name="Agreement").click()
    page.locator(".matrix td a").first.click()
    expect(page.locator("h1")).to_have_text("Agreement of ann and ben")
    cell = page.locator("#confusion td a").first
    count = cell.inner_text()
    cell.click()
    expect(page.locator("h1")).to_have_text(f"{count} pairs")
    page.locator("[data-row]").first.click()
    expect(page.get_by_role("row").filter(has_text="ben")).to_contain_text("C")
