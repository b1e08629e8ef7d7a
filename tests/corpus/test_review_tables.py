import openpyxl
import pytest

from corpus.readers.context import is_confidential
from corpus.records import Paper, Review
from tests.corpus.samples import HOTCRP, RULE, records, refusal, texts

SHEET = [
    ["Paper ID", "Title", "Reviewer", "Review", "Score", "Round"],
    [11, "Moss", "Ada", "It is clear.", 6.5, "first"],
    [12, "Fern", "Ada", "It is new.", "8: accept", None],
    [11, None, "Bo", "It is muddy.", None, None],
]
PAPERS = [
    Paper(
        "11",
        (Review("It is clear.", score=6.5, extra={"Round": "first"}), Review("It is muddy.")),
        title="Moss",
    ),
    Paper("12", (Review("It is new.", score=8),), title="Fern"),
]


def test_rows_of_one_paper_are_gathered_wherever_they_are(save):
    rows = ("\t".join(str(cell or "") for cell in row) for row in SHEET)
    assert records(save("\n".join(rows))) == PAPERS


def test_rows_saved_as_json_read_the_same(save):
    assert records(save([dict(zip(SHEET[0], row, strict=True)) for row in SHEET[1:]])) == PAPERS


def test_a_workbook_is_read_from_the_sheet_that_holds_reviews(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Reviews")
    for row in [["Spring round"], [], *SHEET]:
        sheet.append([None, *row])
    workbook.save(path := tmp_path / "reviews.xlsx")
    assert records(path) == PAPERS
    assert str(records(path)[1].origin) == f"{path}, sheet Reviews, line 5"


def test_unfamiliar_columns_are_listed_and_several_can_be_joined(save):
    path = save("Nr;Lob;Tadel\n1;Klar.;Alt.\n")
    error = refusal(path)
    assert (error.kind, error.needed) == ("reviews", ("paper_id", "text"))
    assert error.found == ("Nr", "Lob", "Tadel")
    [paper] = records(path, columns={"paper_id": "nr", "text": ["Lob", "Tadel"]})
    assert texts(paper) == ["Lob\n---\nKlar.\n\nTadel\n-----\nAlt."]


def test_a_chairs_remarks_and_totals_are_not_taken_for_reviews(save):
    path = save("paper,review,Remarks,score\n11.0,Good.,Late again,6.5E+00\nTotal,,,6.5\n")
    review = Review("Good.", score=6.5, extra={"Remarks": "Late again"})
    assert records(path) == [Paper("11", (review,))]


@pytest.mark.parametrize("cell", ["", "NaN", "#REF!"])
def test_a_review_of_no_paper_is_refused(save, cell):
    assert refusal(save(f"paper,review\n{cell},Good.\n")).cause.startswith("paper_id is ")


def test_a_review_broken_over_unquoted_lines_is_refused(save):
    error = refusal(save("paper,review\n1,It is good\nbut slow.\n2,Fine.\n"))
    assert (error.origin.line, error.cause[:31]) == (3, "this row ends before its review")


def test_a_copy_of_a_file_adds_no_reviews_but_a_repeated_row_does(save):
    first, copy = (save("paper,review\n1,Fine.\n1,Fine.\n", name) for name in "ab")
    assert [texts(paper) for paper in records(first, copy)] == [["Fine.", "Fine."]]


def test_numbered_review_columns_are_separate_reviews(save):
    [paper] = records(save("Title,Review 1,Review 2,Review 3\nMoss,Good.,Bad.,\n"))
    assert (paper.id, texts(paper)) == ("Moss", ["Good.", "Bad."])


def test_an_id_that_may_number_the_reviews_is_ambiguous(save):
    path = save("id,title,review\n1,Moss,Good.\n2,Moss,Bad.\n")
    assert "that column may number the reviews" in refusal(path).cause
    [paper] = records(path, columns={"paper_id": "title"})
    assert (paper.id, paper.title, texts(paper)) == ("Moss", "Moss", ["Good.", "Bad."])


def test_two_files_that_give_one_id_to_two_papers_are_refused(save):
    first, second = (save(f"paper,title,text\n1,{title},Good.\n", title) for title in "AB")
    assert refusal(first, second).cause.startswith(f"paper 1 has another title in {first}, line 2")


def test_hotcrp_csv_joins_the_form_and_leaves_out_what_is_confidential(save):
    path = save(
        "paper,title,review,reviewername,email,Overall merit,Evaluation,Comments for PC\n"
        "7,Moss,7A,Ada Fern,ada@example.org,4,The proof is very neat.,I know them.\n"
    )
    review = Review(
        "Evaluation\n----------\nThe proof is very neat.",
        id="7A",
        score=4,
        extra={"Overall merit": "4"},
    )
    assert records(path) == [Paper("7", (review,), title="Moss")]
    [kept] = records(path, keep_confidential=True)[0].reviews
    assert kept.text.endswith("Comments for PC\n---------------\nI know them.")
    assert kept.extra["email"] == "ada@example.org"


@pytest.mark.parametrize("line_end", ["\n", " \r\n", "\r"])
def test_hotcrp_text_gives_reviews_without_names_or_discussion(save, line_end):
    [paper] = records(save(HOTCRP.replace("\n", line_end)))
    assert (paper.id, paper.venue) == ("7", "MOSS 2031")
    assert paper.title == "Counting Moss in Graphs That Are Too Large to Walk"
    assert paper.reviews == (
        Review(
            "Comments for authors\n--------------------\nThe proof is neat.",
            id="7A",
            score=4,
            extra={"Updated": "1 Jan 2031", "Overall merit": "4. Accept"},
        ),
        Review("Weaknesses\n----------\n1. The proof is wrong.", id="7B"),
    )


def test_hotcrp_text_in_the_old_layout(save):
    lines = [
        *(RULE, "                 MOSS 2016 Review #9A", "-" * 75),
        *("       Reviewer: Ada Fern <ada@example.org>", "  Paper #9: Moss", "-" * 75, ""),
        *("       Overall merit: 2. Weak reject", ""),
        *("       ===== Comments for author =====", "", "Note: it is old.", ""),
        *("       ===== Comments for PC =====", "", "Dull.", "", RULE),
    ]
    [paper] = records(save("\n".join(lines)))
    assert (paper.id, paper.title, paper.reviews[0].score) == ("9", "Moss", 2)
    assert texts(paper) == ["Comments for author\n-------------------\nNote: it is old."]
    assert "Ada" not in repr(paper)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Comments for PC", True),
        ("Confidential remarks for the program committee", True),
        ("comments_to_the_area_chair", True),
        ("Notes (hidden from authors)", True),
        ("Comments to Editor", True),
        ("Reviewer E-mail", True),
        ("reviewer first name", True),
        ("Reviewer's name", True),
        ("Referee's name (optional)", True),
        ("Name of the reviewer", True),
        ("PC member", True),
        ("Assigned reviewer", True),
        ("Your name", True),
        ("Chair's notes", True),
        ("Comments to AE", True),
        ("Reviewer's confidence", False),
        ("Reviewer's comments", False),
        ("Name of the method", False),
        ("Comments for authors", False),
        ("Comments to authors and editors", False),
        ("Reviewer expertise", False),
        ("Reasons to accept", False),
    ],
)
def test_a_confidential_field_is_known_by_its_name(name, expected):
    assert is_confidential(name) is expected
