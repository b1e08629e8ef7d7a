import html
import itertools
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from annotation.domain.reports import assigning, deleting, marking, stored, triage, uploading
from modeling.report import ADVICE
from tests.reports import CLEAR, MUDDLED, NOVEL, OLD, file_of, keys_for, reviewed, send

REPORTS = "/studies/trial/reports/"


def test_a_pasted_paper_waits_says_why_and_then_shows_its_report(cast, client_of, work):
    client = client_of(cast.editor)
    assert "Add reviews" in client.get(REPORTS).text

    pasted = {"text": [f"Fine.\r\n{CLEAR}", "", MUDDLED, ""], "score": ["8", "", "2.5", ""]}
    address = client.post(f"{REPORTS}add/", pasted).url
    assert "No worker is running" in client.get(address).text
    work()

    page = client.get(address)
    assert ADVICE in page.text
    reviews = stored.reviews(page.context["paper"].record)
    assert [r["text"] for r in reviews] == [f"Fine.\n{CLEAR}", "", MUDDLED]
    assert f'data-numbers="1">{MUDDLED}</mark>' in page.text
    assert "spread 5.5" in client.get(REPORTS).text


@pytest.mark.parametrize(
    ("pasted", "refusal"),
    [
        ({"text": [" ", ""], "title": "Kept"}, "Paste at least one review"),
        ({"text": ["Kept", OLD], "score": ["1", "nan"]}, "score of review 2 is no number"),
        ({"text": ["Kept"] * 201}, "more than 200 reviews"),
    ],
)
def test_a_refused_paste_keeps_what_was_typed(cast, client_of, pasted, refusal):
    page = client_of(cast.editor).post(f"{REPORTS}add/", pasted).text

    assert refusal in page
    assert "Kept" in page
    assert keys_for(cast.editor) == []


def test_reviews_stay_text_on_every_page(cast, client_of, work):
    markup = "<img src=x onerror=alert(1)>"
    send(cast.admin, work, reviewed(markup, f"{markup} {CLEAR}", MUDDLED), venue=markup)
    found = send(cast.admin, work, reviewed(markup, f"{markup} is novel.", OLD), venue=markup)
    own = f"{found.paper.pk}/"

    for address in ("", own, f"{own}revise/", f"{own}delete/", "venues/", "add/", "download/"):
        page = client_of(cast.admin).get(REPORTS + address).getvalue().decode()
        assert "&lt;img" in page
        assert markup not in page


def test_marks_and_revisions_work_without_scripts(cast, client_of, work):
    client, found = client_of(cast.editor), send(cast.editor, work, reviewed("p", NOVEL, OLD))
    address, [row] = f"{REPORTS}{found.paper.pk}/", found.disagreements

    marked = client.post(f"{REPORTS}findings/{row.pk}/", {"stage": "discussed"})
    assert marked.url == f"{address}#finding-1"
    client.post(f"{address}revise/", {"text": [NOVEL, "I was wrong."], "score": ["", "7"]})
    work()

    page = client.get(address).text
    assert "1 review, 1 finding gone" in page
    assert "its score went from none to 7" in page
    assert triage.report_on(cast.editor, found.paper.pk).gone[0].stage == "discussed"


def test_a_table_is_mapped_on_its_upload_page(cast, client_of, work):
    client = client_of(cast.editor)
    table = SimpleUploadedFile("t.csv", f"Nr,Urteil\n7,{NOVEL}\n7,{OLD}\n".encode())
    address = client.post(f"{REPORTS}add/files/", {"upload-venue": "Tides", "files": table}).url
    work()
    assert "Say below which column holds what" in client.get(address).text

    client.post(address, {"column_paper_id": "Nr", "column_text": "Urteil"})
    work()

    assert "The reports are ready" in client.get(address).text
    assert keys_for(cast.editor) == ["7"]


def test_next_paper_follows_the_filters_and_ends_at_the_table(cast, client_of, work):
    client = client_of(cast.editor)
    last = send(cast.editor, work, reviewed("a"), reviewed("b", NOVEL, OLD), reviewed("c")).paper.pk

    def after(paper):
        return client.get(f"{REPORTS}{paper}/next/?aspect=clarity").url

    assert after(last - 2) == f"{REPORTS}{last}/?aspect=clarity"
    assert after(last) == f"{REPORTS}?aspect=clarity"
    assert client.get(f"{REPORTS}?aspect=nonsense&venue=x&page=9").status_code == 200


@pytest.mark.parametrize(
    ("marks", "query", "aspect"),
    [
        ({}, "", "clarity"),
        ({}, "aspect=originality", "originality"),
        ({"verdict": "confirmed"}, "status=confirmed", "originality"),
        ({"verdict": "dismissed"}, "status=dismissed", "originality"),
        ({"stage": "resolved"}, "status=resolved", "originality"),
    ],
)
def test_a_row_quotes_the_finding_that_fits_the_filters(
    cast, client_of, work, marks, query, aspect
):
    _, lighter = send(cast.editor, work, reviewed("p")).disagreements
    if marks:
        marking.mark(cast.editor, lighter.pk, **marks)

    [row] = client_of(cast.editor).get(f"{REPORTS}?{query}").context["rows"]

    assert row.lead.row.aspect == aspect


def test_an_admin_assigns_and_bars_by_pasting_ids(cast, client_of, work):
    venue = send(cast.admin, work, *map(reviewed, "abc")).paper.venue_id
    client, address = client_of(cast.admin), f"{REPORTS}editors/{cast.editor.pk}/"

    assert "has no paper z" in client.post(address, {f"venue{venue}-ids": "a\r\nz"}).text
    client.post(address, {f"venue{venue}-ids": "a\r\nb\r\n"})
    client.post(address, {"conflicts-ids": "b", "conflicts-reason": "A colleague"})

    assert keys_for(cast.editor) == ["a"]
    assert "A colleague" in client.get(address).text


def test_next_paper_skips_none_when_marks_move_this_one_down(cast, client_of, work):
    client = client_of(cast.editor)
    second = send(cast.editor, work, reviewed("second", NOVEL, OLD))
    first = send(cast.editor, work, reviewed("first"))

    def next_link(found):
        page = client.get(f"{REPORTS}{found.paper.pk}/?order=").text
        return html.unescape(re.search(r'href="([^"]+)" data-key="]"', page)[1])

    onward, last = next_link(first), next_link(second)
    for row in first.disagreements:
        marking.mark(cast.editor, row.pk, verdict="dismissed")

    assert client.get(onward).url == f"{REPORTS}{second.paper.pk}/?order="
    assert client.get(last).url == f"{REPORTS}?order="
    assigning.step_back(cast.editor, second.paper.pk)
    assert client.get(onward).url == f"{REPORTS}?order="


@pytest.mark.parametrize(("address", "end"), [("add/{}/", "reports are ready"), ("", "On late")])
def test_a_page_polls_until_it_shows_the_end_whenever_the_worker_finishes(
    cast, client_of, work, address, end
):
    client, left = client_of(cast.editor), 0

    def overtake(execute, *query):
        nonlocal left
        if (left := left - 1) == 0:
            work()
        return execute(*query)

    for moment in itertools.count(1):
        made = uploading.receive(cast.editor, [file_of(reviewed("late"))], venue="Tides")
        left = moment
        with connection.execute_wrapper(overtake):
            page = client.get(REPORTS + address.format(made.pk)).text
        assert "The analysis stopped" not in page
        assert 'hx-trigger="every' in page or end in page
        if left > 0:
            break
        deleting.delete_venue(cast.editor, made.venue_id)


@pytest.mark.parametrize(
    ("typed", "barred", "unknown"),
    [
        ("a, b;c", ["a", "b", "c"], ""),
        ("a b", ["a", "b"], ""),
        ("a, typo", ["a", "typo"], "“typo”"),
        ("a, Smith\r\nPaper a", ["Paper a", "a, Smith"], "“Paper a”"),
        ("x, y", ["x", "x, y", "y"], "“x”, “y”, “x, y”"),
        ("x; y;" * 200, ["x", "y"], "“x”, “y”"),
        ("x y", ["x y"], "“x y”"),
    ],
)
def test_conflicts_typed_on_one_line_hold_and_unknown_ids_are_named(
    cast, client_of, work, typed, barred, unknown
):
    send(cast.admin, work, *map(reviewed, ["a", "b", "c", "a, Smith"]))
    address = f"{REPORTS}editors/{cast.editor.pk}/"

    page = client_of(cast.admin).post(address, {"conflicts-ids": typed}, follow=True).text

    assert sorted(cast.editor.report_bars.values_list("key", flat=True)) == barred
    assert "".join(re.findall(r"No paper here has the id (.*?)\. If", page)) == unknown


def test_conflicts_listed_before_the_upload_hide_each_of_their_papers(cast, client_of, work):
    client_of(cast.admin).post(f"{REPORTS}editors/{cast.editor.pk}/", {"conflicts-ids": "12, 13"})

    send(cast.admin, work, *map(reviewed, ["12", "13", "14"]))

    assert keys_for(cast.editor) == ["14"]


def test_the_venues_page_offers_only_what_can_be_done(cast, client_of, work):
    send(cast.admin, work, reviewed("a"))
    mistake = uploading.receive(cast.editor, [file_of()], venue="Mistyped")
    assert client_of(cast.editor).get(f"{REPORTS}venues/").text.count("Delete yours") == 1

    uploading.discard(cast.editor, mistake.pk)

    assert "Mistyped" not in client_of(cast.admin).get(f"{REPORTS}venues/").text


def test_a_verdict_says_so_once_a_revision_has_changed_its_comments(cast, client_of, work):
    client, found = client_of(cast.editor), send(cast.editor, work, reviewed("a"))
    address, notice = f"{REPORTS}{found.paper.pk}/", "Dismissed before a revision"
    for row in found.disagreements:
        marking.mark(cast.editor, row.pk, verdict="dismissed")
    assert notice not in client.get(address).text

    send(cast.editor, work, reviewed("a", f"{CLEAR} {NOVEL}", f"{OLD} The writing is muddled."))

    page = client.get(address).text
    assert page.count(notice) == 1

    [form] = [form for form in page.split('<form class="marks"') if notice in form]
    action, seen, verdict = (
        re.search(f'{before}="(.*?)"', form)[1]
        for before in ("action", 'name="seen" value', 'id="dismiss-.*?value')
    )
    client.post(action, {"seen": html.unescape(seen), "verdict": verdict})

    assert notice not in client.get(address).text
    assert {row.verdict for row in found.paper.disagreements.all()} == {"dismissed"}
