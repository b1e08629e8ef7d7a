"""Whatever a file holds, it gives records that can be stored, or an `InputError`."""

import gzip
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corpus.errors import InputError
from corpus.records import ASPECTS, LABELS, Pair
from corpus.writing import write_pairs, write_papers
from tests.corpus.samples import HOTCRP, PAIRS, PAIRS_CSV, PAPER_JSONL, records, zipped
from tests.corpus.test_corpora import DATA, TOKENISED, WRITTEN, note, tag_line, vote
from tests.corpus.test_writing import written

fuzz = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)

FILES = {
    "pairs": PAIRS_CSV.encode(),
    "utf-16": PAIRS_CSV.encode("utf-16"),
    "papers": PAPER_JSONL.encode() * 2,
    "hotcrp": HOTCRP.encode(),
    "sheet": b"paper,title,review,Summary,score\n1,Moss,1A,Good.,3\n",
    "zip": zipped({"a.csv": PAIRS_CSV}),
    "gzip": gzip.compress(PAPER_JSONL.encode(), mtime=0),
    "xlsx": None,
    "parquet": None,
}
DOCUMENTS = {
    "papers": [json.loads(PAPER_JSONL) | {"url": "", "title": "Moss", "other": 1}],
    "pairs": [json.loads(written(PAIRS[:1], "jsonl"))],
    "asap": [
        tag_line(TOKENISED),
        {"id": "ICLR_2031_1", "reviews": [{"review": WRITTEN, "rating": 3}], "metaReview": "No."},
        {"id": "ICLR_2031_1", "name": "a", "metadata": {"abstractText": "Moss."}},
    ],
    "openreview": [
        note("F", "Submission", {"title": "Moss"}),
        note("a", "Official_Review", {"review": "Good.", "rating": 3}, number=1, mdate=2),
    ],
    "peerread": [{"id": 1, "reviews": [{"comments": "Good.", "RECOMMENDATION": 3}], "accepted": 1}],
    "label studio": [
        {"id": 1, "data": DATA | {"premise": "A", "hypothesis": "B"}, "annotations": [vote(2, "C")]}
    ],
}
ODD_BYTES = st.sampled_from([b'"', b",", b"\n", b"\r", b"\0", b"\xff", b"[", b"{", b"\\ud800"])
ODD_VALUES = st.sampled_from(
    [None, True, -1, 10**400, 1e999, "", "\0", "\ud800", "²", [], [None], [[]], {}, {"\0": "\0"}]
)


def check(path):
    try:
        found = records(path, keep_confidential=True)
    except InputError as error:
        assert error.origin is not None  # noqa: PT017
        return
    for record in found:
        if isinstance(record, Pair):
            assert record.aspect in ASPECTS
            assert record.label in (*LABELS, "")
            [line] = write_pairs([record], format="jsonl", columns=["hypothesis", *record.extra])
        else:
            [line] = write_papers([record])
            for review in record.reviews:
                assert all(0 <= t.start < t.end <= len(review.text) for t in review.tags or ())
        assert b"\\u0000" not in line.encode()
        json.dumps(json.loads(line), allow_nan=False)


@pytest.mark.parametrize("kind", FILES)
@fuzz
@given(data=st.data())
def test_damaged_bytes(save, kind, data):
    content = bytearray(FILES[kind] or written(PAIRS, kind))
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(content)))
        new = data.draw(ODD_BYTES | st.binary(max_size=3))
        content[at : at + data.draw(st.sampled_from([len(new), len(new), 0, 40]))] = new
    check(save(bytes(content)))


def places(value):
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for name, child in children:
        yield value, name
        if isinstance(child, dict | list):
            yield from places(child)


@pytest.mark.parametrize("kind", DOCUMENTS)
@fuzz
@given(data=st.data())
def test_json_with_a_wrong_value_anywhere(save, kind, data):
    document = json.loads(json.dumps(DOCUMENTS[kind]))
    every = list(places(document))
    for index in data.draw(st.lists(st.integers(0, len(every) - 1), min_size=1, max_size=2)):
        parent, name = every[index]
        parent[name] = data.draw(ODD_VALUES)
    check(save(document))
