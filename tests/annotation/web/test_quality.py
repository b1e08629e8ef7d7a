import re

import pytest
from django.urls import reverse

from annotation.domain import adjudication, inbox, labelling, questions
from annotation.domain.answers import Answer
from annotation.domain.demo import quality
from annotation.domain.errors import NotFoundError, RuleError
from annotation.domain.gold import drawing
from annotation.domain.queue import leases, serving
from annotation.domain.training import rounds
from annotation.models import Bar, Lease, Role, Visit
from tests.factories import add_gold, add_papers, change, label_next, make_member

MARKUP = "<b>Why?</b>"
ESCAPED = "&lt;b&gt;Why?&lt;/b&gt;"


def url(route, *arguments):
    return reverse(route, args=["trial", *arguments])


def serve_check(member, pair):
    visit = Visit.objects.create(member=member, paper=pair.paper, kind="check", whole=True)
    times = {"served_at": visit.created_at, "expires_at": serving.expiry(member)}
    return Lease.objects.create(member=member, pair=pair, visit=visit, strategy="check", **times)


def test_the_inbox_holds_overruled_labels_and_never_a_check(
    study, cast, client_of, django_assert_num_queries
):
    (pair,) = add_papers(study)
    label_next(cast.ann, "c")
    label_next(cast.ben, "n")
    adjudication.decide(cast.eve, pair.pk, Answer("c", reason="First thought."))
    adjudication.reopen(cast.eve, pair.pk)
    adjudication.decide(cast.eve, pair.pk, Answer("n", reason=MARKUP))
    (gold,) = add_gold(study, labels="c")
    check = labelling.submit(cast.ann, serve_check(cast.ann, gold).token, Answer("n"))

    with django_assert_num_queries(1):
        assert inbox.unread_count(cast.ann) == 1
    assert (inbox.unread_count(cast.ben), inbox.unread_count(cast.eve)) == (0, 0)
    client = client_of(cast.ann)
    listed = client.get(url("inbox")).text
    assert (listed.count(">Unread<"), listed.count(ESCAPED), listed.count("First th")) == (1, 1, 0)
    assert "An expert decided N." in client.get(url("inbox-next"), follow=True).text
    assert ">Unread<" not in client.get(url("inbox")).text
    assert client.get(url("inbox-label", check.pk)).status_code == 404
    Bar.objects.create(member=cast.ann, paper=pair.paper, set_by=cast.admin)
    assert not inbox.overruled(cast.ann)


def test_an_answer_reaches_the_asker_and_ends_their_blindness(study, cast, client_of):
    add_papers(study)
    lease = leases.next_lease(cast.ann)
    ann, eve = client_of(cast.ann), client_of(cast.eve)
    for _ in range(2):
        assert ann.post(url("ask", lease.token), {"text": MARKUP}).url == url("label")
    (question,) = questions.waiting(cast.eve)
    assert ESCAPED in eve.get(url("questions")).text
    opened = eve.get(url("question", question.pk)).text
    assert (ESCAPED in opened, url("step-back-paper", lease.pair.paper_id) in opened) == (
        True,
        True,
    )
    for _ in range(2):
        assert eve.post(url("question", question.pk), {"text": "So."}).url == url("questions")
    with pytest.raises(RuleError, match="eve has already answered"):
        questions.answer(cast.eli, question.pk, "Otherwise.")

    assert inbox.unread_count(cast.ann) == 1
    assert ">Unread<" in ann.get(url("inbox-questions")).text
    assert "eve answered" in ann.get(url("inbox-next"), follow=True).text
    assert inbox.unread_count(cast.ann) == 0
    assert not labelling.submit(cast.ann, lease.token, Answer("c")).blind
    with pytest.raises(NotFoundError):
        inbox.read_question(cast.ben, question.pk)
    change(cast.ann, is_expert=True)
    assert not questions.for_expert(cast.ann)


def test_a_question_about_a_check_looks_like_any_other(study, cast, client_of):
    add_papers(study)
    (gold,) = add_gold(study, labels="c")
    client, seen = client_of(cast.ann), []
    for serve in (leases.next_lease, lambda member: serve_check(member, gold)):
        lease = serve(cast.ann)
        labelling.submit(cast.ann, lease.token, Answer("n"))
        question = questions.ask(cast.ann, lease.token, "Why?")
        questions.answer(cast.eve, question.pk, "So.")
        pages = [
            client.get(url("inbox-question", question.pk)),
            client.get(url("ask", lease.token)),
        ]
        text = "".join(page.text for page in pages).replace(str(lease.token), "")
        seen.append(re.sub(r'value="\w{64}"|\d+', "", text))
    assert seen[0] == seen[1]
    assert "hidden check" in client_of(cast.eve).get(url("question", question.pk)).text


def test_experts_make_gold_through_the_pages(study, cast, client_of):
    first, second = add_papers(study, pairs=2)
    admin, eve, eli = (client_of(member) for member in (cast.admin, cast.eve, cast.eli))
    assert "90 C and 90 N more" in admin.get(url("gold")).text
    assert admin.post(url("gold-draw"), {"size": "many"}).status_code == 409
    assert "Drew 2 pairs." in admin.post(url("gold-draw"), {"size": 1}, follow=True).text
    eve.post(url("gold-step", first.pk, 2))
    assert 'data-step="2"' in eve.get(url("gold-label")).text
    for pair in (first, second):
        eve.post(url("gold-answer", pair.pk), {"value": "c", "reason": MARKUP})
    assert "Why?" not in eli.get(url("gold-label")).text
    eli.post(url("gold-answer", first.pk), {"value": "c"})
    done = eli.post(url("gold-answer", second.pk), {"value": "n"}, follow=True)
    assert "No drawn pair is left" in done.text

    assert ESCAPED in eli.get(url("gold-reconcile-next"), follow=True).text
    eli.post(url("gold-reconcile", second.pk), {"value": "n", "reason": "Apart."})
    assert "Made gold of 1 pair." in eli.post(url("gold-accept"), follow=True).text
    assert ESCAPED in admin.get(url("promote-to-gold", first.pk)).text
    listed = admin.post(url("promote-to-gold", first.pk), {"text": "Better."}, follow=True).text
    assert ("2 gold pairs" in listed, "Better." in listed) == (True, True)
    assert "It is now open." in admin.post(url("gold-remove", first.pk), follow=True).text


def test_an_admin_previews_voids_and_restores_labels(study, cast, client_of):
    add_papers(study, pairs=2)
    label_next(cast.ann)
    admin, page = client_of(cast.admin), url("quality-person", cast.ann.pk)
    assert page in admin.get(url("quality")).text
    for span in ({"start": "2999-01-01T00:00"}, {"start": "2001-01-01T00:00", "end": "2000-01-01"}):
        assert "must start before it ends" in admin.get(page, span).text
    preview = admin.get(page, {"start": "2000-01-01T00:00"}).text
    label_next(cast.ann)
    span = dict(re.findall(r'type="hidden" name="(start|end)" value="(.*?)"', preview))
    voided = admin.post(url("void", cast.ann.pk), span | {"reason": MARKUP}, follow=True).text
    assert ("ann has had 1 label voided." in voided, ESCAPED in voided) == (True, True)
    admin.post(url("void-undo", cast.ann.voidings.get().pk))
    assert study.labels.votes().count() == 2
    assert "Resume their work" in admin.post(url("pause", cast.ann.pk), follow=True).text


def test_the_demo_gets_a_round_questions_and_a_draw(study):
    change(study, first_round_size=2)
    expert = make_member(study, "expert", Role.EXPERT)
    asker = make_member(study, "annotator-2", Role.ANNOTATOR)
    add_gold(study)
    add_papers(study, papers=2)
    quality.add_to_demo(study)
    assert (inbox.unread_count(asker), questions.waiting(expert).count()) == (1, 1)
    assert drawing.drawn(study).count() == 1


def test_a_trainee_steps_back_from_a_paper_and_gets_fresh_pairs(study, cast, client_of):
    change(study, first_round_size=2)
    add_gold(study, papers=2)
    rounds.start(cast.ann)
    client = client_of(cast.ann)
    for then in ("Round one: 0 of 2 answered", "not have enough practice pairs"):
        exercise = rounds.next_exercise(cast.ann)
        address, title = url("training-step-back", exercise.token), exercise.pair.paper.title
        assert address in client.get(url("training-pair")).text
        assert title in client.get(address).text
        assert client_of(cast.ben).post(address).status_code == 404

        page = client.post(address, {"reason": "Mine."}, follow=True).text

        assert (then in page, "no more of that paper" in page, title in page) == (True, True, False)
    assert [bar.reason for bar in cast.ann.bars.all()] == ["Mine."] * 2


def test_an_admins_own_quality_page_is_the_same_for_a_check_and_a_vote(study, cast, client_of):
    change(cast.admin, is_annotator=True)
    add_papers(study)
    (gold,) = add_gold(study, labels="c")
    client, seen = client_of(cast.admin), []
    for serve in (leases.next_lease, lambda member: serve_check(member, gold)):
        label = labelling.submit(cast.admin, serve(cast.admin).token, Answer("n"))
        day = f"{2001 + len(seen)}-01-01"
        change(label, created_at=f"{day}T12:00Z", seconds=9)
        span = {"start": f"{day}T00:00", "end": f"{day}T23:00"}
        page = client.get(url("quality-person", cast.admin.pk), span).text
        seen.append(re.sub(r'value="\w{64}"|200[12]', "", page))
    assert "Void 1 label" in seen[0]
    assert seen[0] == seen[1]
