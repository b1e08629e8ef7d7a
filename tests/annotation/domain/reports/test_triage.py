import json

import pytest

from annotation.domain.errors import RuleError
from annotation.domain.reports import changes, downloading, marking, stored, submitting, triage
from corpus.records import Paper, Review
from tests.reports import CLEAR, MUDDLED, NOVEL, OLD, keys_for, reviewed, send


@pytest.fixture
def both(cast, work):
    quiet, mild = reviewed("quiet", CLEAR, NOVEL, scores=(1, 9)), reviewed("mild", NOVEL, OLD)
    return send(cast.editor, work, quiet, mild, reviewed("both", scores=(4, 6)))


def test_papers_are_ranked_by_their_open_disagreements(cast, both):
    clarity, originality = both.disagreements
    assert keys_for(cast.editor) == ["both", "mild", "quiet"]
    assert both.paper.disagreement == 3.3

    marking.mark(cast.editor, clarity.pk, verdict="dismissed")
    marking.mark(cast.editor, originality.pk, stage="resolved")
    assert keys_for(cast.editor) == ["mild", "quiet", "both"]
    assert triage.disputed(cast.editor) == (1, 3)

    marking.mark(cast.editor, clarity.pk, verdict="")
    assert keys_for(cast.editor) == ["both", "mild", "quiet"]


@pytest.mark.parametrize(
    ("filters", "keys"),
    [
        ({"aspect": "clarity"}, ["both"]),
        ({"severity": "medium"}, ["both"]),
        ({"aspect": "originality", "severity": "high"}, []),
        ({"status": "none"}, ["quiet"]),
        ({"status": "confirmed"}, []),
        ({"search": "MUDDLED on"}, ["both"]),
        ({"search": "%"}, []),
        ({"order": "spread"}, ["quiet", "both", "mild"]),
    ],
)
def test_filters(cast, both, filters, keys):
    assert keys_for(cast.editor, **filters) == keys


def test_one_praise_against_five_complaints_is_one_disagreement(cast, work):
    complaints = " ".join(f"Part {n} is muddled." for n in range(5))

    [row] = send(cast.editor, work, reviewed("p", CLEAR, complaints)).disagreements

    assert (len(row.findings), row.weight) == (5, 0.6)


def test_a_revision_keeps_marks_and_says_what_is_new_changed_and_gone(cast, work):
    first = send(cast.editor, work, reviewed("p", f"{CLEAR} {NOVEL}", MUDDLED, scores=(8, 3)))
    [clarity] = first.disagreements
    marking.mark(cast.editor, clarity.pk, verdict="confirmed", stage="discussed")

    softer = f"The writing is muddled. {OLD}"
    second = send(cast.editor, work, reviewed("p", f"{CLEAR} {NOVEL}", softer, scores=(8, 5)))

    kept, added = second.disagreements
    assert (kept.pk, kept.change, kept.stage) == (clarity.pk, "changed", "discussed")
    assert kept.before["second"]["text"] == kept.judged["second"]["text"] == MUDDLED
    assert (added.aspect, added.change) == ("originality", "new")
    [change] = changes.of(second.paper)
    assert (change.review, change.old_score, change.new_score) == (1, 3, 5)
    assert ("removed", " very") in change.passages[0].runs
    with pytest.raises(RuleError, match="now quotes other comments"):
        marking.mark(cast.editor, kept.pk, verdict="", seen=stored.finding_key(kept.before))

    third = send(cast.editor, work, reviewed("p", f"{CLEAR} {NOVEL}", OLD, "Late."))

    assert [(row.pk, row.verdict) for row in third.gone] == [(clarity.pk, "confirmed")]
    assert [change.kind for change in changes.of(third.paper)][1:] == ["revised", "added"]
    assert third.paper.disagreement == 0.6


def test_the_same_reviews_again_change_nothing(cast, both):
    submitting.submit_papers(cast.editor, [reviewed("both", scores=(4, 6))], venue="tides")

    paper = triage.report_on(cast.editor, both.paper.pk).paper
    assert (paper.waiting, paper.revised_at) == (False, None)


def test_one_revised_review_with_an_id_leaves_the_others(cast, work):
    send(cast.editor, work, Paper("p", (Review(NOVEL, id="a"), Review(CLEAR, id="b"))))

    found = send(cast.editor, work, Paper("p", (Review(OLD, id="b"),)))

    assert [review["text"] for review in stored.reviews(found.paper.record)] == [NOVEL, OLD]


def test_a_download_leaves_out_what_was_dismissed(cast, both):
    marking.mark(cast.editor, both.disagreements[0].pk, verdict="dismissed")

    for name in downloading.MEDIA_TYPES:
        text = "".join(downloading.download(cast.editor, format=name))
        assert OLD in text
        assert (MUDDLED in text) == (name == "html")
    [line] = downloading.download(cast.editor, format="jsonl", paper_id=both.paper.pk)
    assert json.loads(line)["marks"] == [{"group": 2, "verdict": "", "stage": ""}]
