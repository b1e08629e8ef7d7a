import json

import pytest

from corpus.reading import Limits
from corpus.records import Paper, Review, Tag
from tests.corpus.samples import PAPER_JSONL, records, refusal

PAPER = Paper("p1", (Review("Clear.", tags=(Tag(0, 6, "summary"),)),))


@pytest.mark.parametrize(
    "content",
    [
        PAPER_JSONL,
        f"\n\n{PAPER_JSONL}  \n".replace("\n", "\r").encode("utf-16"),
        f"[{PAPER_JSONL},]",
        f'{{"count": 1, "papers": [{PAPER_JSONL}], "next": null}}',
        f"// Exported today\n{json.dumps(json.loads(PAPER_JSONL), indent=2)}",
        f"```json\n{PAPER_JSONL}```",
        PAPER_JSONL.replace('"id"', '"ID"').replace("text", "Text").replace("6", "6.0"),
    ],
)
def test_json_of_any_layout_gives_the_same_paper(save, content):
    assert records(save(content)) == [PAPER]


def test_a_paper_with_notes_of_its_own_is_not_taken_for_a_list_of_notes(save):
    [paper] = records(save({"notes": ["late"], "id": 7, "reviews": []}))
    assert paper == Paper("7", extra={"notes": ["late"]})


def test_what_postgresql_rejects_is_replaced_without_moving_offsets(save):
    review = {"text": "a\0b\ud800c\u2028d", "labels": [[4, 7, "Clarity Negative"]]}
    [paper] = records(save({"id": "p", "reviews": [review], "k\0": [{"x": "\udc00"}, 1e999]}))
    assert paper.reviews == (Review("a b\ufffdc\u2028d", tags=(Tag(4, 7, "clarity", "negative"),)),)
    assert paper.extra == {"k ": [{"x": "\ufffd"}, None]}


def test_untagged_differs_from_tagged_with_nothing(save):
    [paper] = records(save({"id": "p", "reviews": [{"text": "a"}, {"text": "b", "labels": []}]}))
    assert [review.tags for review in paper.reviews] == [None, ()]


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        (" HTTPS://example.org/a?b=c ", "HTTPS://example.org/a?b=c"),
        ("javascript:alert(1)//https://example.org", ""),
        ("//example.org", ""),
        ("https://example.org/\nSet-Cookie: a", ""),
    ],
)
def test_only_a_web_address_is_kept_as_a_link(save, url, kept):
    assert records(save({"id": "p", "url": url, "reviews": []}))[0].url == kept


def test_confidential_fields_are_left_out_unless_asked_for(save):
    private = {"reviewer": "Ada", "confidential_comments": "Weak."}
    path = save({"id": "p", "name": "Moss", "reviews": [{"text": "Fine.", "round": 2, **private}]})
    assert records(path) == [
        Paper("p", (Review("Fine.", extra={"round": 2}),), extra={"name": "Moss"})
    ]
    assert records(path, keep_confidential=True)[0].reviews[0].extra == {"round": 2, **private}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (PAPER_JSONL.replace("6", "7"), "review 1 of paper p1: the span [0, 7] lies outside"),
        (PAPER_JSONL.replace("0", "6"), "review 1 of paper p1: the span [6, 6] does not end after"),
        (PAPER_JSONL.replace("6", "true"), "review 1 of paper p1: an offset must be a whole"),
        (PAPER_JSONL.replace("summary", "clarity"), "review 1 of paper p1: the tag 'clarity' is"),
        (PAPER_JSONL.replace("text", "body"), 'review 1 of paper p1: "text" is missing'),
        (PAPER_JSONL.replace('"p1"', "null"), "the paper's id is missing"),
        ('{"id": "p", "reviews": "Fine."}', '"reviews" must be a list'),
        (PAPER_JSONL[:30], "this is not valid JSON: unterminated string"),
        (PAPER_JSONL[:-2] + "\n" + PAPER_JSONL, "this is not valid JSON: expecting ','"),
        ('{"a":' * 5000, "the JSON here is nested too deeply"),
        ('{"id": ' + "9" * 5000 + "}", "a number here has too many digits"),
        ("7", "this JSON is in no format that Lockhorn knows"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_by_file_line_and_cause(save, line, cause):
    path = save(PAPER_JSONL + "\n" + line)
    assert str(refusal(path)).startswith(f"{path}, line 3: {cause}")


def test_records_longer_than_one_read_keep_their_lines(save):
    papers = [{"id": str(n), "reviews": [{"text": "é" * 70_000 * n}]} for n in range(1, 4)]
    found = records(save("\n".join(map(json.dumps, papers))))
    assert [(p.origin.line, len(p.reviews[0].text)) for p in found] == [
        (1, 70_000),
        (2, 140_000),
        (3, 210_000),
    ]


def test_a_record_past_a_limit_is_refused(save):
    path = save({"id": "p", "reviews": ["x" * 3000] * 3})
    assert refusal(path, limits=Limits(record_characters=5000)).cause == (
        "the record here is longer than the limit of 5,000 characters"
    )
    assert refusal(path, limits=Limits(reviews_per_paper=2)).cause == (
        "paper p has more reviews than the limit of 2"
    )


def test_a_label_may_be_an_object_as_parquet_needs(save):
    as_object = PAPER_JSONL.replace('[0, 6, "summary"]', '{"start":0,"end":6,"label":"summary"}')
    assert records(save(as_object)) == records(save(PAPER_JSONL))
