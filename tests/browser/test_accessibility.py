"""axe on one page of every kind, found by following links through the demo."""

from urllib.parse import urlsplit

import pytest
from django.urls import resolve

from annotation.domain import demo
from tests.browser.chromium import read_on, serious_faults, sign_in
from tests.routes import routes

pytestmark = pytest.mark.browser

LINKS = "links => links.filter(a => a.origin === location.origin).map(a => a.pathname + a.search)"


def kind_of(address):
    return resolve(urlsplit(address).path).view_name


def test_no_page_has_a_serious_fault_or_overflows_a_phone(live_server, open_site):
    passwords = demo.load()
    faults, seen = {}, set()

    def check(page, name):
        faults[name] = serious_faults(page)
        page.set_viewport_size({"width": 390, "height": 800})
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults[name].append("wider than a phone")
        page.set_viewport_size({"width": 1280, "height": 800})

    for name, password in passwords.items():
        page = open_site(live_server.url)
        sign_in(page, name, password)
        waiting = ["/studies/demo/", "/"]
        while waiting:
            address = waiting.pop()
            kind = kind_of(address)
            if kind in seen and kind not in ("study", "home"):
                continue
            response = page.request.get(address)
            assert response.ok, address
            seen.add(kind)
            if (
                "html" not in response.headers["content-type"]
                or "content-disposition" in response.headers
            ):
                continue
            page.goto(address)
            if (landed := kind_of(page.url)) not in faults:
                check(page, landed)
            if landed == "label" and page.locator(".onward").is_visible():
                page.keyboard.press("Enter")
                check(page, "label, reviews")
                read_on(page)
                check(page, "label, decision")
            links = page.eval_on_selector_all("a[href]", LINKS)
            waiting += [link for link in links if kind_of(link) not in seen]

    assert {name: found for name, found in faults.items() if found} == {}
    print("MISSED", sorted(set(routes()) - seen - set(faults)))
