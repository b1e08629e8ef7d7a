from collections import Counter

import pytest

from corpus.writing import write_pairs, write_papers
from tests.corpus.samples import records
from tests.shared import SHARED, needs_shared

pytestmark = needs_shared


@pytest.mark.parametrize(
    ("path", "papers", "reviews"),
    [
        ("formats/asap/ICLR_2017", 24, 77),
        ("formats/asap/tagger_result.jsonl", 3, 3),
        ("formats/openreview-v2/iclr2026", 34, 132),
        ("formats/openreview-v2/flat-forum.json", 1, 3),
        ("formats/openreview-v1", 2, 4),
        ("formats/peerread", 3, 6),
        ("formats/hotcrp", 1, 3),
        ("data/iclr2018/papers-dev.jsonl", 45, 136),
        ("data/disapere/papers-dev.jsonl", 37, 88),
        ("data/revci/papers-dev.jsonl", 39, 78),
    ],
)
def test_real_reviews_have_their_counts_and_survive_conversion(save, path, papers, reviews):
    found = records(SHARED / path)
    assert (len(found), sum(len(paper.reviews) for paper in found)) == (papers, reviews)
    assert records(save("".join(write_papers(found)))) == found


def test_both_label_studio_exports_hold_the_same_ten_votes():
    from_json, from_csv = (
        sorted(records(SHARED / f"formats/label-studio/export.{kind}"), key=paper_and_voter)
        for kind in ("json", "csv")
    )
    assert from_json == from_csv
    assert Counter(pair.label for pair in from_json) == {"c": 5, "n": 4, "con": 1}


def paper_and_voter(pair):
    return pair.paper_id, pair.annotator


@pytest.mark.parametrize("corpus", ["iclr2018", "disapere"])
def test_real_pairs_are_printed_back_as_they_came(corpus):
    path = SHARED / "data" / corpus / "pairs-dev.csv"
    printed = "".join(write_pairs(records(path), format="csv", echo=True))
    assert printed == path.read_text(encoding="utf-8")
