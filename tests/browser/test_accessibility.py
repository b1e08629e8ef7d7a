"""axe on one page of every kind. test_whole_study.py checks the training and inbox pages."""

from urllib.parse import urljoin, urlsplit

import pytest
from django.core.files.base import ContentFile
from django.urls import resolve

from annotation.domain import (
    demo,
    jobs,
    questions,
    resets,
    uploads,
    working,
)
from annotation.domain.answers import Answer
from annotation.domain.gold import drawing
from annotation.domain.releases import freezing
from tests.browser.chromium import all_faults, read_on, sign_in
from tests.factories import add_gold, add_papers, label_next

pytestmark = pytest.mark.browser

LINKS = "links => links.filter(a => a.origin === location.origin).map(a => a.pathname + a.search)"


def kind_of(address):
    return resolve(urlsplit(address).path).view_name


def test_no_page_has_a_serious_fault_or_overflows_a_phone(live_server, open_site):
    passwords = demo.load()
    faults, seen = {}, set()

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
                faults[landed] = all_faults(page)
            if landed == "label" and page.locator(".onward").is_visible():
                page.keyboard.press("Enter")
                faults["label, reviews"] = all_faults(page)
                read_on(page)
                faults["label, decision"] = all_faults(page)
            links = page.eval_on_selector_all("a[href]", LINKS)
            waiting += [link for link in links if kind_of(link) not in seen]

    assert {"label, decision", "decide", "agreement", "report", "api:docs"} <= set(faults)
    assert not (bad := {name: found for name, found in faults.items() if found}), str(bad)


def test_nor_do_the_pages_that_the_demo_has_no_link_to(study, cast, page_of):
    add_gold(study)
    add_papers(study, papers=2)
    lease = label_next(cast.ann)
    question = questions.ask(cast.ann, lease.token, "Is this about the prose?")
    questions.answer(cast.eve, question.pk, "It is.")
    drawing.draw(cast.eve, 1)
    drawn = drawing.drawn(study).get()
    drawing.submit(cast.eli, drawn.pk, Answer("c"))
    upload = uploads.receive(cast.admin, [ContentFile(b"paper,review\np,Clear.", "reviews.csv")])
    working.work(jobs.SLOW)
    for name in ("one", "two"):
        freezing.freeze_now(study, name)
    ann, eve, admin = map(page_of, (cast.ann, cast.eve, cast.admin))
    faults = {}

    def check(page, *addresses):
        for address in addresses:
            assert page.goto(urljoin("/studies/trial/", address)).ok, address
            faults[address] = all_faults(page)

    check(ann, f"history/{lease.token}/", f"inbox/questions/{question.pk}/")
    check(eve, "gold/label/")
    drawing.submit(cast.eve, drawn.pk, Answer("n"))
    check(eve, f"gold/reconcile/{drawn.pk}/")
    check(admin, f"data/import/{upload.pk}/", "models/fast/kept/")
    check(admin, "data/releases/one/", "data/releases/-/changes/?old=one&new=two")
    check(admin, f"/reset/{resets.new_link(cast.admin, cast.ben.pk)}/")

    assert not (bad := {name: found for name, found in faults.items() if found}), str(bad)
