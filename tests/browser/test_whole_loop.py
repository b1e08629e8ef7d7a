"""Ingest, label, retrain, adjudicate and export, with a real server, worker and model."""

import csv
import json

import pytest
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score

from tests.browser.chromium import press, read_on, sign_in
from tests.deployment import ROOT, deployed, wait_for

pytestmark = [pytest.mark.browser, pytest.mark.model]

ROLES = {"ann": ["annotator"], "ben": ["annotator"], "eve": ["expert", "admin"]}
QUEUE = """
from annotation.models import Pair
print(list(Pair.objects.filter(held_out=False).order_by("-priority").values_list("id", flat=True)))
"""


def shown(page):
    read_on(page)
    return (page.locator(".aspect").inner_text(), *page.locator("blockquote").all_inner_texts())


def test_the_whole_loop(tmp_path, open_site):
    with deployed(tmp_path) as lockhorn:
        lockhorn.run("ingest", "loop", ROOT / "fixtures" / "demo" / "papers.jsonl")
        passwords = {n: lockhorn.run("member", "loop", n, *ROLES[n]).split()[-1] for n in ROLES}
        lockhorn.serve()

        def page_of(name):
            page = open_site(lockhorn.url)
            sign_in(page, name, passwords[name])
            return page

        def queue():
            return lockhorn.run("shell", "-v0", "-c", QUEUE)

        eve = page_of("eve")
        eve.goto("/studies/loop/models/")
        expect(eve.get_by_text("Reordered").first).to_be_visible(timeout=300_000)
        first_order = queue()

        ann, first = page_of("ann"), {}
        for key in "cncnnc":
            first[shown(ann)] = key
            press(ann, key)
        wait_for(lambda: queue() != first_order)

        # Ben agrees with Ann, except on her first pair.
        disputed = next(iter(first))
        ben, second = page_of("ben"), {}
        while not first.keys() <= second.keys():
            pair = shown(ben)
            second[pair] = "n" if pair == disputed else first.get(pair, "n")
            press(ben, second[pair])

        kappa = json.loads(lockhorn.run("agreement", "loop", "--json"))["mean_kappa"]
        assert kappa == pytest.approx(
            cohen_kappa_score([*first.values()], [second[p] for p in first])
        )
        eve.goto("/studies/loop/dashboard/")
        expect(eve.get_by_role("main")).to_contain_text(f"{kappa:.4f}")

        eve.goto("/studies/loop/adjudicate/")
        eve.keyboard.press("d")
        assert shown(eve) == disputed
        expect(eve.locator(".votes tr")).to_have_text(["annCNo basis given", "benNNo basis given"])
        eve.keyboard.press("c")
        expect(eve.get_by_text("0 pairs waiting")).to_be_visible()

        eve.goto("/studies/loop/data/")
        with eve.expect_download() as download:
            eve.get_by_role("link", name="Download CSV").first.click()
        with download.value.path().open(newline="") as file:
            rows = list(csv.DictReader(file))
        assert {(row["hypothesis"], row["premise"]): row["label"] for row in rows} == {
            pair[1:]: label for pair, label in first.items()
        }
