import pytest

from annotation.domain import adjudication, bars, labelling, retagging, suggestions
from annotation.domain.answers import Answer
from annotation.domain.errors import NotAllowedError, NotFoundError, RuleError
from annotation.domain.gold import drawing
from annotation.domain.queue import leases
from annotation.domain.retagging import Outcome
from annotation.models import Review
from annotation.models.training import DrawnPair
from corpus import records
from corpus.records import Tag
from tests.factories import add_gold, add_papers, ingest, label_next, paper, review, row


def states(study):
    return list(study.pairs.order_by("id").values_list("state", flat=True))


def flag(member, lease, side=1, aspect="", sentiment=""):
    return suggestions.flag(member, lease.token, side=side, aspect=aspect, sentiment=sentiment)


def remove_tags(expert, comment):
    tags = retagging.tags_of(Review.objects.get(pk=comment.review_id))
    return tags, retagging.correct_tags(expert, comment.review_id, remove=tags)


@pytest.fixture
def missed(study):
    """A paper with one pair, whose reviews' second sentences could make another."""
    first = review(
        ("It reads well.", "clarity_positive"), ("The proof holds.", "motivation_positive")
    )
    second = review(
        ("It is muddled.", "clarity_negative"), ("Lemma 2 fails.", "soundness_negative")
    )
    ingest(study, records.Paper("p", (first, second)))
    return {"spans": [(15, 31), (15, 29)], "aspect": "soundness", "sentiment": "positive"}


def test_a_confirmed_flag_takes_out_every_pair_on_the_tag_and_loses_no_label(study, cast):
    add_papers(study, pairs=3)
    settled = label_next(cast.ann)
    label_next(cast.ben)
    leases.next_lease(cast.ann)
    outcome = suggestions.confirm(cast.eve, flag(cast.ann, settled).pk)
    assert outcome == Outcome(withdrawn=1, excluded=2)
    assert states(study) == ["excluded", "excluded", "withdrawn"]
    assert study.labels.votes().count() == 2
    assert [leases.next_lease(each) for each in (cast.ann, cast.cat)] == [None, None]


def test_an_answer_from_an_open_tab_does_not_bring_a_wrong_pair_back(study, cast):
    [pair] = add_papers(study)
    lease = leases.next_lease(cast.ann)
    remove_tags(cast.eve, pair.first)
    labelling.submit(cast.ann, lease.token, Answer("n"))
    retagging.correct_tags(cast.eve, pair.second.review_id)
    assert (states(study), study.labels.count()) == (["excluded"], 1)


def test_a_pair_drawn_for_gold_is_excluded_and_not_merely_withdrawn(study, cast):
    [pair] = add_papers(study)
    drawing.draw(cast.eve, 1)
    assert DrawnPair.objects.get().pair == pair
    assert remove_tags(cast.eve, pair.first)[1] == Outcome(excluded=1)


def test_a_corrected_aspect_makes_the_pairs_that_it_should(study, cast, missed):
    lease = leases.next_lease(cast.ann)
    flagged = flag(cast.ann, lease, aspect="soundness", sentiment="positive")
    assert suggestions.confirm(cast.eve, flagged.pk) == Outcome(made=1, excluded=1)
    assert leases.next_lease(cast.ann).pair.second.text == "Lemma 2 fails."
    assert Review.objects.get(position=0).tag_source == "expert"


def test_a_gold_pair_comes_back_as_gold_only_when_both_its_tags_do(study, cast):
    [pair] = add_gold(study, labels="c")
    first, _ = remove_tags(cast.eve, pair.first)
    second, _ = remove_tags(cast.eve, pair.second)
    assert retagging.correct_tags(cast.eve, pair.first.review_id, add=first) == Outcome()
    assert retagging.correct_tags(cast.eli, pair.second.review_id, add=second) == Outcome(
        restored=1
    )
    pair.refresh_from_db()
    assert (pair.label, pair.gold) == ("c", True)


def test_an_experts_later_decision_on_an_excluded_pair_stands(study, cast):
    [pair] = add_papers(study)
    label_next(cast.ann)
    tags, _ = remove_tags(cast.eve, pair.first)
    adjudication.reopen(cast.eve, pair.pk)
    adjudication.decide(cast.eve, pair.pk, Answer("excluded", reason="Nobody could tell"))
    assert retagging.correct_tags(cast.eve, pair.first.review_id, add=tags) == Outcome()
    assert states(study) == ["excluded"]


def test_a_flag_on_a_pair_without_reviews_excludes_it(study, cast):
    ingest(study, row(), row(number=1))
    flagged = flag(cast.ann, leases.next_lease(cast.ann), side=2)
    assert suggestions.confirm(cast.eve, flagged.pk) == Outcome(excluded=1)
    assert states(study) == ["excluded", "open"]


def test_a_flag_reaches_a_review_that_was_revised_since(study, cast):
    ingest(study, paper("p"))
    flagged = flag(cast.ann, label_next(cast.ann))
    revised = review(("Edited.", "substance_positive"), ("Paper p reads well.", "clarity_positive"))
    ingest(study, records.Paper("p", (revised, paper("p").reviews[1])))
    assert suggestions.confirm(cast.eve, flagged.pk) == Outcome(excluded=1)
    assert Review.objects.get(position=0, current=True).tags == [[0, 7, "substance", "positive"]]


def test_the_same_flag_is_decided_once(study, cast):
    add_papers(study)
    own = leases.next_lease(cast.ann)
    flags = [flag(cast.ann, own), flag(cast.ann, own), flag(cast.ben, leases.next_lease(cast.ben))]
    assert suggestions.waiting(cast.eve).count() == 2
    suggestions.confirm(cast.eve, flags[0].pk)
    with pytest.raises(RuleError, match="eve has already confirmed"):
        suggestions.reject(cast.eli, flags[2].pk, reason="No")


def test_a_rejection_needs_a_reason_and_changes_no_pair(study, cast):
    add_papers(study)
    flagged = flag(cast.ann, leases.next_lease(cast.ann))
    with pytest.raises(RuleError, match="Give a reason"):
        suggestions.reject(cast.eve, flagged.pk, reason=" ")
    suggestions.reject(cast.eve, flagged.pk, reason="It is about clarity.")
    assert (suggestions.own(cast.ann).get().reason, states(study)) == (
        "It is about clarity.",
        ["open"],
    )


def test_a_confirmed_proposal_is_a_pair_that_outlasts_retagging(study, cast, missed):
    token = label_next(cast.ann).token
    proposal = suggestions.propose(cast.ann, token, **missed)
    assert study.pairs.count() == 1
    assert suggestions.confirm(cast.eve, proposal.pk) == Outcome(made=1)
    assert retagging.correct_tags(cast.eve, proposal.comment.review_id) == Outcome()
    pair = leases.next_lease(cast.ann).pair
    assert (pair.first, pair.second, pair.number) == (proposal.comment, proposal.other, 1)
    assert (pair.aspect, pair.second_sentiment, pair.needed) == ("soundness", "negative", 2)
    with pytest.raises(RuleError, match="already has that pair"):
        suggestions.propose(cast.ann, token, **missed)


@pytest.mark.parametrize(
    "wrong",
    [
        {"spans": [(15, 31)]},
        {"spans": [(15, 20), (15, 29)]},
        {"aspect": "summary"},
        {"sentiment": ""},
    ],
)
def test_a_malformed_proposal_is_refused(cast, missed, wrong):
    with pytest.raises(RuleError, match=r"Pick one sentence|Choose one of the aspects"):
        suggestions.propose(cast.ann, leases.next_lease(cast.ann).token, **missed | wrong)


@pytest.mark.parametrize("tag", [Tag(0, 999, "clarity", "positive"), Tag(0, 4, "clarity", "")])
def test_a_malformed_tag_is_refused(study, cast, tag):
    [pair] = add_papers(study)
    with pytest.raises(RuleError, match="A tag"):
        retagging.correct_tags(cast.eve, pair.first.review_id, add=[tag])


def test_suggestions_honour_roles_and_bars(study, cast):
    [pair] = add_papers(study)
    lease = leases.next_lease(cast.ann)
    flagged = flag(cast.ann, lease)
    bars.step_back_from_paper(cast.eve, pair.paper_id)
    assert [suggestions.waiting(each).count() for each in (cast.eve, cast.eli)] == [0, 1]
    with pytest.raises(NotFoundError):
        suggestions.confirm(cast.eve, flagged.pk)
    with pytest.raises(NotFoundError):
        retagging.correct_tags(cast.eve, pair.first.review_id)
    with pytest.raises(NotFoundError):
        flag(cast.ben, lease)
    with pytest.raises(NotAllowedError):
        suggestions.confirm(cast.ann, flagged.pk)
