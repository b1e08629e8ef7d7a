"""Driving Lockhorn's pages as a person does."""

import contextlib
import os
import shutil

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)

_VIOLATIONS = "async options => (await axe.run(options)).violations"


def find_chromium():
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def launched():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser
        browser.close()


def sign_in(page, name, password):
    page.goto("/sign-in/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in", exact=True).click()


def read_on(page):
    """Press Enter through whichever reading steps the pair asks for."""
    expect(page.locator(".workspace[data-shown]")).to_be_visible()
    while page.locator(".onward").is_visible():
        page.keyboard.press("Enter")
    expect(page.locator("[data-key=c]")).to_be_enabled()


def press(page, key):
    """Press a key that leaves the pair, and wait for whatever comes next."""
    shown = page.query_selector("#work > *")
    page.keyboard.press(key)
    page.wait_for_function("shown => !shown.isConnected", arg=shown)


def serious_faults(page):
    """What axe rates serious or critical on the open page, in the light and the dark scheme."""
    faults = []
    page.evaluate(Axe().axe_script)
    # The schemes differ only in colour, so most rules need to run once.
    colours = {"runOnly": ["color-contrast", "link-in-text-block"]}
    for scheme, rules in (("dark", colours), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        found = page.evaluate(_VIOLATIONS, {"resultTypes": ["violations"], **rules})
        faults += [
            (scheme, fault["id"], [node["html"][:120] for node in fault["nodes"]])
            for fault in found
            if fault["impact"] in ("serious", "critical")
        ]
    return faults


def all_faults(page):
    """The serious faults, and one more if the page overflows a phone's screen."""
    faults, size = serious_faults(page), page.viewport_size
    page.set_viewport_size({"width": 390, "height": 800})
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        faults.append("wider than a phone")
    page.set_viewport_size(size)
    return faults
