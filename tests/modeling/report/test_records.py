import json
import subprocess
import sys
from dataclasses import replace

import pytest

from modeling.report import Report, ReviewOutline, Stance, neutral_note
from tests.modeling.report.invented import COMPLAINTS, PRAISE, REPORT, finding


def test_a_report_survives_json():
    assert Report.from_json(json.loads(json.dumps(REPORT.to_json()))) == REPORT


def test_a_line_with_only_the_required_fields_can_be_read():
    side = {"review": 0, "start": 0, "end": 1, "text": "a"}
    found = {"aspect": "clarity", "probability": 0.5, "severity": "medium", "group": 1}
    line = {"id": "p", "contradictions": [found | {"first": side, "second": side | {"review": 1}}]}
    assert Report.from_json(line).disagreement == 1.0


def test_a_group_counts_once_towards_the_disagreement():
    assert REPORT.disagreement == 2.7


def test_a_pair_below_the_threshold_is_no_disagreement():
    report = replace(REPORT, contradictions=(finding(COMPLAINTS[0], 0.1, "low", flagged=False),))
    assert (report.disagreement, report.aspects) == (0, [])
    assert not report.disputes(0, "clarity")
    assert report.statements == ("No contradiction was found. The reviewers may still disagree.",)


@pytest.mark.parametrize(
    ("scores", "spread"), [((0, None, 6), 6), ((4, None), None), ((3.3, 3.1), 0.2), ((), None)]
)
def test_a_spread_needs_two_scores(scores, spread):
    report = Report("p", reviews=tuple(ReviewOutline(score=score) for score in scores))
    assert report.score_spread == spread


def test_the_grid_names_each_stance():
    cells = Stance(2, 0), Stance(0, 1), Stance(1, 1), REPORT.reviews[0].stance("soundness")
    assert [cell.name for cell in cells] == ["positive", "negative", "mixed", ""]
    assert [REPORT.disputes(1, aspect) for aspect in ("clarity", "soundness")] == [True, False]


@pytest.mark.parametrize(
    ("statuses", "said"),
    [
        ("", "This paper has no reviews, so there is nothing to compare."),
        ("read", "This paper has only one review, so there is nothing to compare."),
        (
            "empty read empty",
            "Reviews 1 and 3 are empty. Fewer than two reviews could be read, so nothing was "
            "compared.",
        ),
        (
            "read not_english read",
            "Review 2 is not in English and was left out. No contradiction was found. The "
            "reviewers may still disagree.",
        ),
    ],
)
def test_a_paper_with_nothing_to_show_says_why(statuses, said):
    report = Report("p", reviews=tuple(map(ReviewOutline, statuses.split())))
    assert " ".join(report.statements) == said


def test_the_note_quotes_both_comments_and_no_figure():
    note = neutral_note(REPORT.contradictions[0], names=["Reviewer A", "Reviewer B"])
    assert note.split("\n\n")[:3] == [
        "Two of the reviews seem to differ on clarity.",
        f"Reviewer A: \u201c{PRAISE}\u201d",
        f"Reviewer B: \u201c{COMPLAINTS[0]}\u201d",
    ]
    assert not any(character.isdigit() for character in note)


def test_reading_reports_loads_no_model_library():
    code = "import sys, modeling.report; print({'torch', 'sklearn', 'django'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
