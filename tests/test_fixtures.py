"""The demo study and the default guidelines agree with each other and with their README."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import pytest

from corpus.pairing import candidates, content_key, review_pairs
from corpus.reading import read_pairs, read_papers
from corpus.records import ASPECTS, SENTIMENTS, SUMMARY
from corpus.splits import split_of

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture(scope="module")
def papers():
    return list(read_papers([FIXTURES / "demo" / "papers.jsonl"]))


@pytest.fixture(scope="module")
def reviews(papers):
    return [review for paper in papers for review in paper.reviews]


@pytest.fixture(scope="module")
def votes():
    return list(read_pairs([FIXTURES / "demo" / "votes.csv"]))


@pytest.fixture(scope="module")
def gold():
    return list(read_pairs([FIXTURES / "demo" / "gold.csv"]))


def identity(pair):
    return pair.paper_id, pair.pair_id, pair.line_pair, content_key(pair)


def candidate_identities(papers):
    return {identity(candidate.pair) for paper in papers for candidate in candidates(paper)}


def test_the_demo_has_papers_in_every_split(papers, reviews):
    splits = Counter(split_of(paper.id) for paper in papers)
    assert splits == {"train": 19, "validation": 3, "test": 2}
    assert len(reviews) == 72
    assert len(candidate_identities(papers)) == 256


def test_every_paper_says_that_it_is_invented(papers):
    assert {paper.venue.split()[0] for paper in papers} == {"Invented"}
    assert {paper.url.removesuffix(paper.id) for paper in papers} == {"https://example.org/papers/"}


def test_sentences_are_in_order_and_leave_out_only_list_markers(reviews):
    for review in reviews:
        edges = [0, *(edge for span in review.sentences for edge in span), len(review.text)]
        assert edges == sorted(edges)
        pieces = [review.text[start:end] for start, end in pairwise(edges)]
        for gap in pieces[::2]:
            assert re.fullmatch(r"\s*([-+*] |\d\. |\(\w\) )?", gap)
        for sentence in pieces[1::2]:
            assert sentence == sentence.strip() != ""


def test_every_tag_lies_within_one_sentence(reviews):
    for review in reviews:
        for tag in review.tags:
            assert sum(start <= tag.start < tag.end <= end for start, end in review.sentences) == 1


def test_every_aspect_is_both_praised_and_criticised(reviews):
    expected = {f"{aspect}_{sentiment}" for aspect in ASPECTS for sentiment in SENTIMENTS}
    assert {tag.name for review in reviews for tag in review.tags} == expected | {SUMMARY}


def test_a_few_review_pairs_have_no_candidate_pair(papers):
    every = {(paper.id, number) for paper in papers for number in review_pairs(len(paper.reviews))}
    with_candidates = {pair[:2] for pair in candidate_identities(papers)}
    assert every - with_candidates == {
        ("demo-04", 3),
        ("demo-16", 1),
        ("demo-22", 1),
    }


def test_the_labelled_rows_are_exactly_the_candidate_pairs_of_their_papers(papers, votes, gold):
    for rows, paper_count in [(votes, 13), (gold, 4)]:
        labelled = [paper for paper in papers if paper.id in {row.paper_id for row in rows}]
        assert len(labelled) == paper_count
        assert {identity(row) for row in rows} == candidate_identities(labelled)
        assert len({(identity(row), row.annotator) for row in rows}) == len(rows)


def test_the_votes_hold_agreements_conflicts_and_pairs_that_lack_a_label(votes):
    labels = defaultdict(list)
    for vote in votes:
        labels[identity(vote)].append(vote.label)
    assert Counter(tuple(sorted(given)) for given in labels.values()) == {
        ("c", "c"): 24,
        ("n", "n"): 79,
        ("c", "n"): 12,
        ("con", "n"): 4,
        ("c",): 5,
        ("n",): 15,
    }


def test_two_validation_papers_have_votes_of_both_kinds(votes):
    held_out = [vote for vote in votes if split_of(vote.paper_id) == "validation"]
    assert {(vote.paper_id, vote.label) for vote in held_out if vote.label != "con"} == {
        ("demo-02", "c"),
        ("demo-02", "n"),
        ("demo-15", "c"),
        ("demo-15", "n"),
    }


def test_gold_is_explained_and_on_train_papers_that_nobody_voted_on(votes, gold):
    assert Counter(row.label for row in gold) == {"c": 16, "n": 28}
    assert all(row.extra["explanation"] and not row.annotator for row in gold)
    assert {split_of(row.paper_id) for row in gold} == {"train"}
    assert {row.paper_id for row in gold}.isdisjoint(vote.paper_id for vote in votes)


def test_contradictions_and_nothing_else_have_a_severity(votes, gold):
    assert all(bool(row.severity) == (row.label == "c") for row in votes + gold)


@pytest.mark.parametrize("aspect", ASPECTS)
def test_the_guidelines_give_each_aspect_a_section_with_both_examples(aspect):
    guidelines = (FIXTURES / "guidelines.md").read_text(encoding="utf-8")
    sections = dict(part.split("\n", 1) for part in re.split(r"(?m)^## ", guidelines)[1:])
    section = sections[aspect.replace("_", " ").capitalize()]
    assert re.findall(r"(?m)^\*\*(\w+)\*\*", section) == ["C", "N"]
