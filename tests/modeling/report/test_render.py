import csv
import io
import json
import unicodedata

import pytest

from modeling.report import ADVICE, FORMATS, Report, render
from tests.modeling.report.invented import (
    COMPLAINTS,
    PAPER,
    PRAISE,
    QUIET_PAPER,
    QUIET_REPORT,
    REPORT,
    saying,
)


def rendered(format, reports=(QUIET_REPORT, REPORT), papers=(QUIET_PAPER, PAPER)):
    return "".join(render(reports, papers, format=format))


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_carries_the_advice_and_the_statements(format):
    text = " ".join(rendered(format).split())
    assert ADVICE in text
    assert QUIET_REPORT.statements[0] in text


@pytest.mark.parametrize("format", FORMATS)
def test_no_control_character_of_a_review_gets_through(format):
    text = rendered(format, *saying("a\x1b[2Jb\x9b1mc\x07d\x00e\u202ef\ud800g\x08h\x0ci"))
    assert {c for c in text if unicodedata.category(c) in ("Cc", "Cf", "Cs")} == {"\n"}


def test_the_text_ranks_papers_and_folds_a_group():
    assert rendered("text").splitlines()[3:19] == [
        "Possible contradictions were found in 1 of 2 papers.",
        "",
        "Paper  Disagreement  Findings  Scores  About",
        "p1              2.7         1  3, 8    clarity",
        "p0              0.0         0          none found",
        "",
        "",
        "p1: On tides",
        "============",
        "2 reviews; scores 3, 8.",
        "",
        "1. Clarity: 90% likely, high severity",
        f"   Review 1 praises: {PRAISE}",
        f"   Review 2 criticises: {COMPLAINTS[0]}",
        "   Also 1 similar comment (Review 2).",
        "",
    ]


def test_the_text_keeps_all_of_a_long_comment():
    assert rendered("text", *saying("word " * 500)).count("word") == 4 * 500


def test_jsonl_keeps_the_papers_order_and_lists_every_pair():
    lines = rendered("jsonl").splitlines()
    assert [Report.from_json(json.loads(line)) for line in lines] == [QUIET_REPORT, REPORT]


def test_csv_has_a_row_for_each_pair_and_for_a_paper_without_any():
    assert [(r["paper_id"], r["group"], r["second_text"]) for r in rows(rendered("csv"))] == [
        ("p0", "", ""),
        ("p1", "1", COMPLAINTS[0]),
        ("p1", "1", COMPLAINTS[1]),
    ]


@pytest.mark.parametrize("text", ["=SUM(A1)", "+ Clear, and short.", "-2+3", "@name"])
def test_csv_holds_no_live_formula(text):
    [row] = rows(rendered("csv", *saying(text)))
    assert {row[name] for name in ("paper_id", "title", "first_text", "second_text")} == {
        f"'{text}"
    }


def test_html_shows_markup_as_text():
    page = rendered("html", *saying('"><blink>{{ 7 * 7 }}'))
    assert "<blink" not in page
    assert '<blockquote dir="auto">&#34;&gt;&lt;blink&gt;{{ 7 * 7 }}</blockquote>' in page


def test_an_unknown_format_is_refused():
    with pytest.raises(ValueError, match="not as pdf"):
        rendered("pdf")
