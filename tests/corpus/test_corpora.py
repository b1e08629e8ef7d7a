"""ASAP-Review, OpenReview, PeerRead and Label Studio, on invented files of their shapes."""

import json

import pytest

from corpus.records import Pair, Paper, Review
from tests.corpus.samples import records, refusal, texts

WRITTEN = 'It isn\'t "new" (see Fig. 2).\n\nThe prose is a joy to read, from the start to the end!'
TOKENISED = (
    "It is n't `` new '' ( see Fig.2 ) . The prose is a joy to read , from the start to the end !"
)


def tag_line(text):
    cut = text.index("The prose")
    labels = [[0, cut - 1, "originality_negative"], [cut, cut + 18, "clarity_positive"]]
    return {"id": "ICLR_2031_1", "text": text, "labels": labels}


@pytest.fixture
def asap(save, tmp_path):
    paper = {"id": "ICLR_2031_1"}
    metadata = {"title": None, "abstractText": "We count moss.", "emails": ["a@example.org"]}
    reviews = [{"review": "Fine.", "rating": "6: Above"}, {"review": WRITTEN}]
    save(paper | {"name": "1.pdf", "metadata": metadata}, "content/1_content.json")
    save(paper | {"title": "Moss", "hasReview": "true", "decision": "Reject"}, "paper/1_paper.json")
    save(paper | {"reviews": reviews, "metaReview": "Rejected."}, "review/1_review.json")
    return tmp_path


def test_asap_joins_a_papers_three_files(asap):
    reviews = (Review("Fine.", score=6, extra={"rating": "6: Above"}), Review(WRITTEN))
    assert records(asap) == [
        Paper(
            "ICLR_2031_1",
            reviews,
            "Moss",
            "We count moss.",
            "",
            "ICLR 2031",
            {"decision": "Reject"},
        )
    ]


@pytest.mark.parametrize(
    "copy", [TOKENISED, TOKENISED.replace("n't", "").replace("the end", "end")]
)
def test_asap_tags_move_onto_the_review_as_written(asap, save, copy):
    save(tag_line(copy), "a_tags.jsonl")
    untagged, tagged = records(asap)[0].reviews
    assert untagged.tags is None
    assert [(WRITTEN[tag.start : tag.end], tag.name) for tag in tagged.tags] == [
        ('It isn\'t "new" (see Fig. 2).', "originality_negative"),
        ("The prose is a joy", "clarity_positive"),
    ]


def test_asap_tags_alone_are_gathered_by_their_papers_id(save):
    lines = [tag_line(TOKENISED), tag_line(TOKENISED) | {"id": "2"}, tag_line(f"So . {TOKENISED}")]
    papers = records(save("\n".join(map(json.dumps, lines))))
    assert [texts(paper) for paper in papers] == [[TOKENISED, f"So . {TOKENISED}"], [TOKENISED]]


def note(note_id, kind, content, version=2, **fields):
    invitation = f"Moss.cc/2031/Paper1/-/{kind}"
    if version == 1:
        fields |= {"invitation": invitation, "content": content}
    else:
        wrapped = {name: {"value": value} for name, value in content.items()}
        fields |= {"invitations": ["Moss.cc/2031/-/Edit", invitation], "content": wrapped}
    return {"id": note_id, "forum": "F"} | fields


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("layout", ["replies", "directReplies", "flat"])
def test_openreview_keeps_the_latest_of_each_official_review(save, version, layout):
    submission = note("F", "Submission", {"title": "Moss", "abstract": "We count."}, version)
    replies = [
        note("b", "Official_Review", {"review": "Revised."}, version, number=2, mdate=9),
        note("b", "Official_Review", {"review": "First."}, version, number=2, mdate=5),
        note("a", "Official_Review", {"review": "Good."}, version, number=1),
        note("c", "Official_Review", {"review": "Deleted."}, version, ddate=7),
        note("d", "Meta_Review", {"review": "Accept."}, version),
        note("e", "Official_Comment", {"comment": "Thanks."}, version),
    ]
    notes = (
        [*replies, submission]
        if layout == "flat"
        else [submission | {"details": {layout: replies}}]
    )
    assert records(save({"notes": notes, "count": 1})) == [
        Paper(
            "F",
            (Review("Good.", id="a"), Review("Revised.", id="b")),
            *("Moss", "We count.", "https://openreview.net/forum?id=F", "Moss.cc/2031"),
        )
    ]


@pytest.mark.parametrize(
    ("invitation", "count"),
    [
        ("ICLR.cc/2017/conference/-/paper12/official/review", 1),
        ("TMLR/Paper12/-/Review", 1),
        ("ICLR.cc/2017/conference/-/paper12/public/review", 0),
        ("X/Paper12/-/Ethics_Review", 0),
        ("X/Submission1/Official_Review2/-/Rating", 0),
    ],
)
def test_openreview_knows_a_review_by_its_invitation(save, invitation, count):
    reply = note("a", "", {"review": "Good."}, 1) | {"invitation": invitation}
    assert len(records(save([note("F", "Submission", {}), reply]))[0].reviews) == count


def test_openreview_fields_become_headings_in_reading_order(save):
    form = {
        "summary_of_the_review": "Weak.",
        "correctness": "3: Some of the claims have minor issues, and a few are not supported.",
        "clarity,_quality": "It is all quite clear.",
        "strength_and_weaknesses": "1. It is slow.",
        "recommendation": "5: marginally below",
        "contribution": "2 fair",
        "summary_of_the_paper": "Moss.",
    }
    [review] = records(save(note("a", "Official_Review", form)))[0].reviews
    assert [line for line in review.text.split("\n") if line.strip("-")] == [
        *("Summary of the paper", "Moss.", "Strength and weaknesses", "1. It is slow."),
        *("Clarity, quality", "It is all quite clear.", "Summary of the review", "Weak."),
    ]
    assert (review.score, sorted(review.extra)) == (
        5,
        ["contribution", "correctness", "recommendation"],
    )


def test_openreview_leaves_out_fields_that_authors_may_not_read(save):
    reply = note("a", "Official_Review", {"review": "Good."}, signatures=["~Ada_Fern1"])
    reply["content"]["concerns"] = {"value": "Copied.", "readers": ["Moss.cc/2031/Program_Chairs"]}
    assert records(save(reply))[0].reviews == (Review("Good.", id="a"),)
    [kept] = records(save(reply), keep_confidential=True)[0].reviews
    assert (kept.text[-7:], kept.extra) == ("Copied.", {"signatures": ["~Ada_Fern1"]})


def test_peerread_keeps_each_scored_review_once(save):
    entries = [
        {"IS_META_REVIEW": True, "comments": "Good."},
        {"comments": "Thank you.", "OTHER_KEYS": "An Author"},
        {"comments": "Good.", "RECOMMENDATION": "7", "OTHER_KEYS": "Ada Fern"},
    ]
    [paper] = records(save({"id": 3, "title": "Moss", "reviews": entries * 2}))
    assert paper.reviews == (Review("Good.", score=7, extra={"recommendation": "7"}),)


def test_peerread_papers_of_two_venues_do_not_share_an_id(save, tmp_path):
    for title in ("Fern", "Moss"):
        save({"id": 3, "title": title, "reviews": [{"comments": "Good."}]}, f"{title}/3.json")
    first, second = records(tmp_path)
    assert (first.id, second.id[:2], texts(second)) == ("3", "3-", ["Good."])


def vote(person, choice, **fields):
    result = [{"from_name": "verdict", "value": {"choices": [choice]}}]
    return {"id": 1, "completed_by": person, "result": result} | fields


DATA = {"paper": "p", "l": "Good.", "r": "Bad.", "aspect": "Clarity", "s1": "pos", "s2": "neg"}
MAPPING = {"hypothesis": "l", "premise": "r"}


def pair(**fields):
    return Pair("p", "Good.", "Bad.", "clarity", "positive", "negative", **fields)


def test_label_studio_json_gives_votes_and_unlabelled_pairs(save):
    votes = [vote(2, "Contradiction"), vote(3, "N", was_cancelled=True), vote({"id": 4}, "CON")]
    path = save([{"id": 1, "data": DATA, "annotations": votes}, {"id": 2, "data": DATA}])
    assert refusal(path).needed == ("hypothesis", "premise")
    expected = [pair(label="c", annotator="2"), pair(label="con", annotator="4"), pair()]
    assert records(path, columns=MAPPING) == expected


def test_label_studio_csv_needs_to_be_told_which_column_holds_the_vote(save):
    cells = ",".join(DATA.values())
    path = save(
        f"{','.join(DATA)},id,annotation_id,annotator,verdict\n{cells},1,5,2,C\n{cells},2,,,\n"
    )
    assert refusal(path, columns=MAPPING).needed == ("label",)
    found = records(path, columns=MAPPING | {"label": "verdict"})
    assert found == [pair(label="c", annotator="2"), pair()]


def test_label_studio_says_what_it_assumed(save):
    data = {"title": "Moss", "comment_a": "Good.", "comment_b": "Bad.", "aspect": "clarity"}
    warnings = []
    [found] = records(save([{"id": 1, "data": data}]), warn=warnings.append)
    assert (found.paper_id, found.extra) == ("Moss", {"title": "Moss", "sentiments": "assumed"})
    assert "titles stand in" in warnings[0]
    assert "no sentiments" in warnings[1]
