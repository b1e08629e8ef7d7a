import html
import re
from datetime import timedelta
from decimal import Decimal

import pytest
from django.urls import reverse
from django.utils import timezone
from sklearn.metrics import cohen_kappa_score

from annotation.domain.jobs import QUEUES
from annotation.models import Worker
from annotation.models.hours import WorkSpan
from corpus import records
from tests.factories import add_gold, add_papers, change, ingest, label_next, paper, review, row
from tests.votes import add_checks, add_votes, library_kappa, shared


def words(response):
    assert response.status_code == 200
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


def at(study, route):
    return reverse(route, args=[study.slug])


@pytest.mark.parametrize("route", ["dashboard", "agreement", "dataset", "pairs"])
def test_an_empty_study_has_pages_for_admins_and_experts_only(study, cast, client_of, route):
    members = [cast.admin, cast.eve, cast.ann, cast.editor]
    statuses = [client_of(member).get(at(study, route)).status_code for member in members]
    assert statuses == [200, 200, 403, 403]


def test_the_pages_give_scikit_learns_kappa(study, cast, client_of):
    votes, client, url = add_votes(study), client_of(cast.eve), at(study, "agreement")
    held_out = [vote for vote in votes if vote.held_out]
    overview = words(client.get(at(study, "dashboard")))
    assert f"Mean kappa {library_kappa(votes):.4f}" in overview
    assert f"Kappa on the random slice {library_kappa(held_out):.4f}" in overview

    plain = [vote for vote in held_out if vote.value != "con"]
    page = words(client.get(url, {"split": "random", "con": "without"}))
    assert f"Mean kappa {library_kappa(plain):.4f}" in page
    assert f"ann and cat {cohen_kappa_score(*shared(plain, 'ann', 'cat')):.4f}" in page
    page = words(client.get(url, {"first": cast.ben.pk, "second": cast.cat.pk}))
    assert f"Cohen's kappa {cohen_kappa_score(*shared(votes, 'ben', 'cat')):.4f}" in page


def test_each_confusion_link_lists_as_many_pairs_as_it_says(study, cast, client_of):
    add_checks(study, cast.ann, gold="cnn", given="ccn")
    add_votes(study)
    client, links = client_of(cast.admin), []
    couple = {"first": cast.cat.pk, "second": cast.ann.pk, "split": "random", "aspect": "clarity"}
    for query in ({"con": "without"}, couple):
        page = client.get(at(study, "agreement"), query).text
        links += re.findall(r'<a href="([^"]*cell=[^"]*)">(\d+)</a>', page)
    assert len(links) > 9
    for link, count in links:
        assert client.get(html.unescape(link)).context["page"].paginator.count == int(count)


def test_an_undefined_kappa_comes_with_its_reason(study, cast, client_of):
    ingest(study, *(row(label="n", annotator=name) for name in ("ann", "ben")))
    page = words(client_of(cast.admin).get(at(study, "agreement"), {"first": "x", "con": "?"}))
    assert "ann and ben undefined note 1 1 1 Every label is the same" in page


def test_answering_a_check_changes_nothing_on_ones_own_agreement_page(study, cast, client_of):
    change(cast.ann, is_expert=True)
    add_gold(study)
    client = client_of(cast.ann)
    before = words(client.get(at(study, "agreement"), {"person": cast.ann.pk}))
    add_checks(study, cast.ann, gold="cn", given="cn")
    assert words(client.get(at(study, "agreement"), {"person": cast.ann.pk})) == before
    assert "ann 1.0000" in words(client_of(cast.eve).get(at(study, "agreement")))


def test_only_admins_see_the_cost(study, cast, client_of):
    add_papers(study)
    end = timezone.now()
    span = {
        "start": end - timedelta(minutes=90),
        "end": end,
        "day": end.date(),
        "user": cast.ann.user,
    }
    span["day_ends_at"] = end
    WorkSpan.objects.create(member=cast.ann, hourly_rate=Decimal("21.10"), currency="EUR", **span)
    assert "Cost so far 31.65 EUR" in words(client_of(cast.admin).get(at(study, "dashboard")))
    assert "31.65" not in words(client_of(cast.eve).get(at(study, "dashboard")))


def test_the_overview_warns_of_stuck_pairs_and_of_no_worker(study, cast, client_of):
    add_papers(study, pairs=2)
    label_next(cast.ben)
    change(cast.ben, paused=True), change(cast.cat, paused=True)
    client = client_of(cast.admin)
    response = client.get(at(study, "dashboard"))
    assert "1 pair : Too few annotators can work. A pair needs 2, and 1 is ready" in words(response)
    assert "No worker is running." in words(response)
    link = re.search(r'href="([^"]*stuck=[^"]*)"', response.text)[1]
    assert list(client.get(link).context["page"]) == list(study.pairs.filter(votes=0))

    change(cast.cat, paused=False)
    for queue in QUEUES:
        Worker.objects.create(name="worker", queue=queue, seen_at=timezone.now())
    assert "notice warning" not in client.get(at(study, "dashboard")).text


def test_the_dataset_page_counts_venues_aspects_provenance_and_severity(study, cast, client_of):
    praise = review(("It reads well.", "clarity_positive"))
    ingest(study, paper("p", pairs=3), records.Paper("q", (praise,) * 3, venue="=Invented"))
    ingest(study, row("p", 0, label="c", severity="high"))
    ingest(study, *(row("p", 1, label="n", annotator=name) for name in ("ann", "ben")))
    charts = client_of(cast.eve).get(at(study, "dataset")).context
    assert charts["venues"].csv == (
        "Venue,Papers,Reviews,Review pairs,Marked automatically\n"
        "'=Invented,1,3,3,3\n"
        "(no venue),1,2,1,0\n"
    )

    def filled(name):
        return [line for line in charts[name].rows if set(line[1:]) != {"0"}]

    assert filled("by_aspect") == [["Clarity", "1", "1"]]
    assert filled("by_provenance") == [["Agreed", "0", "1"], ["Imported", "1", "0"]]
    assert filled("by_severity") == [["High", "1"]]
