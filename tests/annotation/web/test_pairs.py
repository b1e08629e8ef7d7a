import pytest
from django.urls import reverse

from annotation.domain import adjudication, labelling, members
from annotation.domain.answers import Answer
from annotation.domain.queue import leases
from annotation.models import Bar, Pair
from tests.factories import add_papers, change, ingest, label_next, paper_ids, row


@pytest.fixture
def found(study, client_of):
    def found(member, **query):
        response = client_of(member).get(reverse("pairs", args=[study.slug]), query)
        return [pair.second.text for pair in response.context["page"]]

    return found


def page_of_pair(pair):
    return reverse("pair", args=[pair.study.slug, pair.pk])


def test_each_filter_finds_its_pairs(study, cast, found):
    held_out = next(paper_ids("test"))
    ingest(study, row("p1", premise="100% Novel", aspect="originality"))
    ingest(study, row("p1", premise="gold", label="c"), gold=True)
    ingest(study, *(row(held_out, premise="met", label="n", annotator=x) for x in ("ann", "ben")))
    ingest(study, row("p1x", premise="split", label="con", annotator="ben"))
    for query, expected in [
        ({"text": "novel READS"}, ["100% Novel"]),
        ({"text": "%"}, ["100% Novel"]),
        ({"paper": "p1"}, ["100% Novel", "gold"]),
        ({"paper": "1X"}, ["split"]),
        ({"aspect": "originality"}, ["100% Novel"]),
        ({"state": "conflict"}, ["split"]),
        ({"label": "n"}, ["met"]),
        ({"provenance": "agreed"}, ["met"]),
        ({"annotator": cast.ben.pk}, ["met", "split"]),
        ({"gold": "yes"}, ["gold"]),
        ({"gold": "no", "state": "settled"}, ["met"]),
        ({"split": "test", "paper": held_out}, ["met"]),
        ({"split": "train", "paper": held_out}, []),
    ]:
        assert sorted(found(cast.eve, **query)) == expected, query


@pytest.mark.parametrize("query", [{"text": "a\0"}, {"cell": "c"}, {"first": "9" * 30}])
def test_a_bad_filter_is_named_and_lists_nothing(study, cast, client_of, query):
    add_papers(study)
    response = client_of(cast.admin).get(reverse("pairs", args=[study.slug]), query)
    assert response.status_code == 400
    assert list(response.context["form"].errors) == list(query)
    assert "muddled" not in response.text


@pytest.mark.parametrize(
    ("query", "reveals"),
    [
        ({}, 0),
        ({"text": "muddled"}, 0),
        ({"show_labels": "on"}, 1),
        ({"label": "n"}, 1),
        ({"state": "settled"}, 1),
        ({"gold": "no"}, 1),
        ({"cell": "n-n"}, 1),
    ],
)
def test_a_list_reveals_its_pairs_only_if_it_tells_of_labels(
    study, cast, client_of, query, reveals
):
    ingest(study, *(row(label="n", annotator=name) for name in ("ann", "ben")))
    response = client_of(cast.eve).get(reverse("pairs", args=[study.slug]), query)
    assert len(response.context["page"]) == 1
    assert cast.eve.reveals.count() == reveals
    assert ("<strong>N</strong>" in response.text) == bool(reveals)


def test_a_deactivated_persons_work_stays_in_every_filter(study, cast, client_of, found):
    (pair,) = add_papers(study)
    label_next(cast.ann, "con")
    members.set_active(cast.admin, cast.ann.pk, active=False)
    change(cast.ann.user, is_active=False)

    waiting = client_of(cast.eve).get(
        reverse("conflicts", args=[study.slug]), {"annotator": cast.ann.pk}
    )

    assert found(cast.eve, annotator=cast.ann.pk) == [pair.second.text]
    assert list(waiting.context["page"]) == [pair]
    assert waiting.context["form"].errors == {}


def test_a_barred_paper_is_neither_listed_nor_opened(study, cast, client_of, found):
    (pair,) = add_papers(study)
    Bar.objects.create(member=cast.eve, paper=pair.paper, set_by=cast.admin)
    assert (len(found(cast.eli)), len(found(cast.eve))) == (1, 0)
    assert client_of(cast.eve).get(page_of_pair(pair)).status_code == 404


def test_the_pair_in_hand_cannot_be_looked_up(study, cast, client_of, found):
    (pair,) = add_papers(study)
    change(cast.ann, is_expert=True)
    leases.next_lease(cast.ann)
    assert found(cast.ann, show_labels="on") == []
    assert client_of(cast.ann).get(page_of_pair(pair)).status_code == 409
    assert not cast.ann.reveals.exists()


def test_a_pair_shows_its_history_and_can_be_reopened_and_decided(study, cast, client_of):
    (pair,) = add_papers(study)
    lease = label_next(cast.ann, "con", basis="<b>first thought</b>")
    labelling.submit(cast.ann, lease.token, Answer("c", "high", "second thought"))
    label_next(cast.ben, "n")
    adjudication.decide(cast.eve, pair.pk, Answer("n", reason="a ruling"))
    admin, decide = client_of(cast.admin), reverse("decide", args=[study.slug, pair.pk])
    page = admin.get(page_of_pair(pair)).text
    for expected in ("&lt;b&gt;first thought", "second thought", "a ruling", "CON to C"):
        assert expected in page
    assert f"<mark>{pair.second.text}</mark>" in page
    assert cast.admin.reveals.get().pair == pair

    reopen = reverse("pair-reopen", args=[study.slug, pair.pk])
    assert admin.get(reopen).status_code == 405
    assert client_of(cast.ann).post(reopen).status_code == 403
    page = admin.post(reopen, {"reason": "a doubt"}, follow=True).text
    pair.refresh_from_db()
    assert pair.state == Pair.State.CONFLICT
    assert "a doubt" in page
    assert decide not in page
    assert decide in client_of(cast.eli).get(page_of_pair(pair)).text
