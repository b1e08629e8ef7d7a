import dataclasses
import itertools

import pytest
from django.apps import apps
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from annotation.domain import adjudication, exporting, reading, studies
from annotation.domain.answers import Answer
from annotation.domain.errors import NotAllowedError
from annotation.domain.gold import promoting
from annotation.domain.importing import pipeline
from annotation.domain.queue import leases
from annotation.models import Import, ImportPart, Label, Pair, ReviewPair, Study
from corpus import records
from corpus.errors import InputError, Origin
from corpus.pairing import candidates
from tests.factories import change, ingest, label_next, paper, review, row

PRAISE = ("It reads well.", "clarity_positive")
FAULT = ("It is muddled.", "clarity_negative")
NEUTRAL = ("It is about owls.", "summary")


def stored():
    """Every row that an import can write."""
    names = ("Member", "Paper", "Review", "ReviewPair", "Comment", "Pair", "Label", "Decision")
    return {n: list(apps.get_model("annotation", n).objects.order_by("id").values()) for n in names}


def marked(pair):
    return [(side.position, side.marked) for side in reading.sides(pair)]


def test_tagged_reviews_give_every_review_pair_and_candidate_pair(study):
    counts = ingest(study, records.Paper("p", (review(PRAISE), review(FAULT), review(NEUTRAL))))

    assert counts == {"papers": 1, "reviews": 3, "review pairs": 3, "pairs": 1}
    assert list(
        ReviewPair.objects.order_by("number").values_list("first", "second", "automatic")
    ) == [
        (0, 1, False),
        (0, 2, True),
        (1, 2, True),
    ]
    assert marked(Pair.objects.get()) == [(1, "It reads well."), (2, "It is muddled.")]


def test_a_tag_on_blank_text_makes_no_pair(study):
    counts = ingest(study, records.Paper("p", (review((" ", "clarity_positive")), review(FAULT))))

    assert counts == {"papers": 1, "reviews": 2, "review pairs": 1}


def test_a_review_pair_is_not_automatic_until_both_reviews_are_tagged(study):
    ingest(study, records.Paper("p", (review(PRAISE), records.Review("Untagged."))))

    assert ReviewPair.objects.get().automatic is False


@pytest.mark.parametrize("order", ["papers first", "pairs first", "together"])
def test_pairs_attach_to_their_reviews_whichever_comes_first(study, order):
    found = [paper("p", 2), row("p", 1, label="c", severity="high")]
    steps = {"papers first": [found[:1], found[1:]], "pairs first": [found[1:], found[:1]]}
    for step in steps.get(order, [found]):
        ingest(study, *step)

    assert Pair.objects.count() == 2
    pair = Pair.objects.get(label="c")
    assert (pair.severity, pair.provenance) == ("high", "imported")
    assert marked(pair) == [(1, "Paper p reads well."), (2, "Part 1 of p is muddled.")]


def test_lower_cased_and_tokenised_comments_are_found_in_the_reviews(study):
    reviews = (records.Review("İ say: It's Clear (mostly)."), records.Review("Hard\nto read."))
    ingest(study, records.Paper("p", reviews))
    ingest(study, row("p", hypothesis="hard to read .", premise="it 's clear ( mostly ) ."))

    assert marked(Pair.objects.get()) == [(2, "Hard\nto read."), (1, "It's Clear (mostly).")]


def test_whitespace_order_and_line_pair_do_not_make_a_tagged_pair_another(study):
    ingest(study, paper("p"))
    swapped = {"hypothesis": "Part 0 of p\n is muddled.", "premise": "Paper p reads well."}
    ingest(study, row("p", **swapped, s1="negative", s2="positive", line_pair="(7, 9)", label="n"))

    pair = Pair.objects.get()
    assert (pair.label, pair.line_pair, pair.first.text) == ("n", "(7, 9)", swapped["hypothesis"])


@pytest.mark.parametrize("difference", [{"pair_id": 2}, {"line_pair": "(4, 4)"}])
def test_rows_with_the_same_texts_at_another_address_are_other_pairs(study, difference):
    ingest(study, row(label="c"), row(label="n", **difference))

    assert list(Pair.objects.order_by("id").values_list("label", flat=True)) == ["c", "n"]


def test_imported_votes_settle_or_conflict_and_have_no_cap(study):
    votes = {0: "ccc", 1: "cn", 2: "n"}
    ingest(
        study,
        *(
            row("p", number, label=label, annotator=name)
            for number, labels in votes.items()
            for name, label in zip("xyz", labels, strict=False)
        ),
    )

    assert list(
        Pair.objects.order_by("id").values_list("state", "provenance", "votes", "needed")
    ) == [
        ("settled", "agreed", 3, 0),
        ("conflict", "", 2, 0),
        ("open", "", 1, 1),
    ]


def test_a_changed_vote_is_a_new_revision(study):
    ingest(study, row(label="c", annotator="x"))
    ingest(study, row(label="n", annotator="x"))

    assert list(Label.objects.order_by("id").values_list("value", "current")) == [
        ("c", False),
        ("n", True),
    ]


def test_a_file_never_overrides_work_done_in_the_study(study, cast):
    ingest(study, paper("p"))
    label_next(cast.ann, "c")
    pair = label_next(cast.ben, "n").pair
    adjudication.decide(cast.eve, pair.pk, Answer("c"))

    counts = ingest(study, row(label="n", annotator="ann"), row(label="n"))

    pair.refresh_from_db()
    assert counts == {"kept": 2}
    assert (pair.label, pair.provenance, cast.ann.labels.get().value) == ("c", "expert", "c")


def test_a_decision_that_was_taken_back_does_not_outrank_a_file(study, cast):
    ingest(study, row(label="c", annotator="x"), row(label="c", annotator="y"))
    pair = Pair.objects.get()
    promoting.promote(cast.eve, pair.pk, explanation="Plain.")
    promoting.demote(cast.eve, pair.pk)

    counts = ingest(study, row(label="n"))

    pair.refresh_from_db()
    assert (counts, pair.label, pair.provenance) == ({"final labels": 1}, "n", "imported")


def test_a_final_con_goes_to_an_expert_and_is_not_exported(study, cast):
    ingest(study, row(label="con"))

    assert adjudication.waiting(cast.eve).count() == 1
    assert list(exporting.export(study, "jsonl")) == []


def test_a_revised_review_leaves_labelled_pairs_on_the_text_that_was_read(study, cast):
    ingest(study, paper("p", 2))
    labelled = label_next(cast.ann, "c").pair
    revised = review(("A new opening.", "summary"), ("Part 0 of p is muddled.", "clarity_negative"))
    original = paper("p", 2)

    counts = ingest(study, dataclasses.replace(original, reviews=(original.reviews[0], revised)))

    labelled.refresh_from_db()
    assert counts == {"revised reviews": 1}
    assert (labelled.votes, labelled.second.review.text) == (1, original.reviews[1].text)
    assert list(Pair.objects.order_by("id").values_list("state", flat=True)) == [
        "open",
        "withdrawn",
    ]
    assert ingest(study, original) == {}


def test_a_late_review_does_not_renumber_the_review_pairs(study):
    three = records.Paper("p", (review(NEUTRAL), review(PRAISE), review(FAULT)))
    four = dataclasses.replace(three, reviews=(*three.reviews, review(("Late.", "summary"))))
    ingest(study, three)
    ingest(study, four)
    renumbered = next(candidates(four)).pair
    ingest(study, dataclasses.replace(renumbered, label="c"))

    pair = Pair.objects.get()
    assert (renumbered.pair_id, pair.label) == (4, "c")
    assert (pair.review_pair.number, pair.review_pair.first, pair.review_pair.second) == (3, 1, 2)


def test_a_bad_row_stores_nothing_not_even_the_study(db):
    def rows():
        yield from (row("p", number) for number in range(600))
        raise InputError("bad", Origin("pairs.csv", 602))

    with pytest.raises(InputError, match=r"pairs.csv, line 602: bad"):
        pipeline.ingest("New", rows())

    assert [model.objects.count() for model in (Study, Pair, Import, ImportPart)] == [0, 0, 0, 0]


def test_two_labels_for_one_pair_name_both_lines(study):
    first = row(label="c", annotator="x", origin=Origin("v.csv", 2))
    second = row(label="n", annotator="x", origin=Origin("v.csv", 9))

    with pytest.raises(InputError) as raised:
        ingest(study, first, second)

    assert (
        str(raised.value) == "v.csv, line 9: this pair has another label from x, at v.csv, line 2"
    )


def test_nothing_is_served_while_an_import_is_being_read(study, cast):
    seen = []

    def rows():
        yield from (row("p", number) for number in range(501))
        seen.append((ImportPart.objects.count(), leases.next_lease(cast.ann)))

    pipeline.ingest(study.name, rows())

    assert seen == [(1, None)]


def test_an_import_cut_short_after_publishing_is_finished_later(study):
    def die(stage, done, total):
        if stage == "Storing" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pipeline.ingest(study.name, (paper(f"p{n}") for n in range(300)), progress=die)
    assert 0 < Pair.objects.count() < 300

    pipeline.finish_all()

    assert (Pair.objects.count(), ImportPart.objects.count()) == (300, 0)


@pytest.mark.parametrize("meanwhile", ["paper", "member", "quota", "finisher"])
def test_new_papers_worked_out_before_the_write_follow_what_changed_meanwhile(
    study, monkeypatch, meanwhile
):
    changes = {
        "paper": lambda: ingest(study, paper("p")),
        "member": lambda: ingest(study, row("q", label="n", annotator="x")),
        "quota": lambda: change(study, labels_per_pair=3),
        "finisher": pipeline.finish_all,
    }
    write = pipeline.short_write

    def overtaken():
        monkeypatch.undo()
        changes[meanwhile]()
        return write()

    monkeypatch.setattr(pipeline, "short_write", overtaken)
    counts = ingest(study, paper("p"), row("p", label="c", annotator="x"))

    pair = Pair.objects.get(paper__key="p")
    assert (pair.votes, pair.quota, counts["votes"]) == (1, study.labels_per_pair, 1)
    assert study.members.filter(name="x").count() == 1


def test_an_import_that_died_before_publishing_is_swept(db, clock):
    dead = Import.objects.create()
    ImportPart.objects.create(owner=dead, paper="p", records="[]")
    change(dead, touched_at=clock.now)
    pipeline.sweep()
    assert ImportPart.objects.count() == 1

    clock.advance(hours=2)
    pipeline.sweep()

    assert (Import.objects.count(), ImportPart.objects.count()) == (0, 0)


def test_a_title_and_an_abstract_beside_the_pairs_fill_a_paper_that_lacks_them(study):
    described = {"Title": "From the task", "abstract": "Also from the task."}
    ingest(study, paper("p"), row("p", extra=described), row("q", extra=described))

    assert list(study.papers.order_by("key").values_list("title", "abstract")) == [
        ("On p", "Invented."),
        ("From the task", "Also from the task."),
    ]


def test_only_an_admin_imports(cast):
    with pytest.raises(NotAllowedError):
        pipeline.ingest(cast.eve, [paper("p")])


comments = st.tuples(
    st.sampled_from(["Good.", "Bad.", "So  so."]),
    st.sampled_from(["clarity_positive", "clarity_negative", "substance_negative", "summary"]),
)
reviews = st.lists(st.lists(comments, min_size=1, max_size=3), min_size=2, max_size=3)


class TestAnyPaper(TestCase):
    @settings(max_examples=30, derandomize=True, deadline=None)
    @given(reviews, st.booleans(), st.booleans())
    def test_each_candidate_is_stored_once_and_repeats_change_nothing(
        self, reviews, papers_first, with_line_pair
    ):
        study = studies.create_study("Any")
        record = records.Paper("p", tuple(review(*each) for each in reviews))
        expected = [found.pair for found in candidates(record)]
        votes = [
            dataclasses.replace(pair, label=label, annotator="x")
            for pair, label in zip(expected, itertools.cycle("cn"), strict=False)
        ]
        if not with_line_pair:
            votes = [dataclasses.replace(vote, line_pair="", label="c") for vote in votes]
        steps = [step for step in ([record], votes)[:: 1 if papers_first else -1] if step]

        for step in steps:
            ingest(study, *step)
        before = stored()
        for step in steps:
            assert ingest(study, *step) == {}

        assert stored() == before
        assert Pair.objects.filter(review_pair__isnull=False).count() == len(expected)
        assert Pair.objects.count() == len(expected)
        if with_line_pair:
            assert set(Label.objects.values_list("pair__number", "pair__line_pair", "value")) == {
                (vote.pair_id, vote.line_pair, vote.label) for vote in votes
            }
