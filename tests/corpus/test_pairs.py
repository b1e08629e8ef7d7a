from dataclasses import replace

import pytest

from corpus.errors import InputError, Origin
from corpus.reading import UnfamiliarColumnsError, read_pairs, read_papers
from tests.corpus.samples import HEADER, PAIRS, PAIRS_CSV, PAPER_JSONL, records, refusal

ROW = "p1,1,Good.,Bad.,clarity,positive,negative,,c\n"
SAVED_AS = {
    "clean": PAIRS_CSV,
    "utf-8 mark": PAIRS_CSV.encode("utf-8-sig"),
    "utf-16": PAIRS_CSV.encode("utf-16"),
    "utf-16 with no mark": PAIRS_CSV.encode("utf-16-be"),
    "windows-1252": PAIRS_CSV.encode("cp1252"),
    "crlf": PAIRS_CSV.replace("\n", "\r\n"),
    "cr": PAIRS_CSV.replace("\n", "\r"),
    "semicolons": "sep=;\n" + PAIRS_CSV.replace(",", ";").replace("unfair;", "unfair,"),
    "tabs": PAIRS_CSV.replace(",", "\t").replace("unfair\t", "unfair,").replace("\t 2", ", 2"),
    "padded": PAIRS_CSV.replace(",", ", ").replace("unfair, ", "unfair,"),
    "title": "Labels, second round\n\n" + PAIRS_CSV,
    "empty rows": PAIRS_CSV.replace("\np2", "\n\n  \n,,,\np2") + ",,,,,,,,\n",
    "joined files": PAIRS_CSV.replace("\np2", f"\n\ufeff{HEADER}p2"),
    "header case": PAIRS_CSV.replace(HEADER, HEADER.upper().replace("_", " ").replace(",", " ,")),
    "words": PAIRS_CSV.replace(",c\n", ",Contradiction\n")
    .replace(",con\n", ",CNT\n")
    .replace("meaningful_comparison", " Meaningful Comparison "),
    "nul": PAIRS_CSV.replace("No baselines", "No\0baselines"),
    "numpy numbers": PAIRS_CSV.replace("(0, 2)", "(np.int64(0), np.int64(2))"),
    "floats in line_pair": PAIRS_CSV.replace("(0, 2)", "(0.0, 2.0)"),
    "pandas numbers": PAIRS_CSV.replace("p2,3,", "p2,3.0,"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(save, form):
    assert records(save(SAVED_AS[form])) == PAIRS


def test_a_pair_knows_the_line_on_which_its_row_starts(save):
    path = save("A title\n" + PAIRS_CSV)
    assert [pair.origin for pair in records(path)] == [Origin(str(path), 3), Origin(str(path), 5)]


def test_contrasciview_reads_as_published(save):
    row = '0,7,ICLR_1,2,it is fair .,it is not .,meaningful,positive,negative,"(3,4)",e\n'
    [pair] = records(save(",Unnamed: 0," + HEADER + row))
    assert (pair.aspect, pair.label, pair.line_pair) == ("meaningful_comparison", "n", "(3, 4)")
    assert pair.extra == {}


def test_tabs_with_no_quoting_keep_a_quote_that_starts_a_comment(save):
    table = (HEADER + ROW.replace("Good.", '"Novel" fits.') + ROW).replace(",", "\t")
    assert [pair.hypothesis for pair in records(save(table))] == ['"Novel" fits.', "Good."]


def test_a_broken_quote_among_tabs_is_refused_where_cells_span_lines(save):
    table = HEADER + ROW.replace("Good.", '"Two\nlines."') + ROW.replace("Good.", '"Novel" fits.')
    assert "line 4: a quoted cell does not end" in str(refusal(save(table.replace(",", "\t"))))


def test_empty_rows_of_a_sheet_saved_as_json_are_skipped(save):
    cells = dict(zip(HEADER.strip().split(","), ROW.strip().split(","), strict=True))
    assert records(save([dict.fromkeys(cells), cells, dict.fromkeys(cells, " ")])) == records(
        save(HEADER + ROW)
    )


def test_annotators_who_differ_only_in_case_are_two_people_with_a_warning(save):
    warnings = []
    path = save(f"{HEADER[:-1]},annotator\n{ROW[:-1]},Ann\n{ROW[:-1]},ann\n{ROW[:-1]},ann\n")

    found = records(path, warn=warnings.append)

    assert [pair.annotator for pair in found] == ["Ann", "ann", "ann"]
    assert warnings == [
        f"{path}: the annotators 'Ann' and 'ann' differ only in letter case, "
        "and count as two people"
    ]


def test_votes_and_unknown_columns_are_kept(save):
    [pair] = records(save(f"{HEADER[:-1]},Severity,annotator,Batch\n{ROW[:-1]},High, ann ,7\n"))
    assert (pair.severity, pair.annotator, pair.extra) == ("high", "ann", {"Batch": "7"})


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (ROW.replace(",c\n", ",maybe\n"), "label is 'maybe'; it must be one of c, n, con"),
        (ROW.replace("clarity", "summary"), "aspect is 'summary'; it must be one of motivation"),
        (ROW.replace("positive", ""), "s1 is empty; it must be one of positive, negative"),
        (ROW.replace("p1", " "), "paper_id is missing"),
        (ROW.replace(",1,", ",1.5,"), "pair_id is '1.5'; it must be a whole number"),
        (ROW.replace(",,", ",7,"), "line_pair is '7'; it must look like (1, 2)"),
        (ROW.replace("Good.", ""), "hypothesis is empty"),
        (ROW.replace("Good.", "#NAME?"), "hypothesis is #NAME?: a spreadsheet took it for"),
        (ROW.replace("Good.", "Good, yes."), "this row has 10 cells, but the header has 9"),
        (ROW.replace("Good.", '"Good.'), "a quoted cell does not end where it should"),
        (ROW[:-4], "the last row has 7 of 9 cells, so the file seems cut short"),
    ],
)
def test_a_bad_row_is_named_by_file_line_and_cause(save, row, cause):
    path = save(PAIRS_CSV + row)
    assert str(refusal(path)).startswith(f"{path}, line 5: {cause}")


def test_unfamiliar_columns_are_offered_for_mapping(save):
    path = save(PAIRS_CSV.replace("hypothesis,premise", "Left,Right"))
    error = refusal(path)
    assert isinstance(error, UnfamiliarColumnsError)
    assert (error.kind, error.needed) == ("pairs", ("hypothesis", "premise"))
    assert error.found[2:4] == ("Left", "Right")
    assert records(path, columns={"hypothesis": "left", "premise": "Right"}) == PAIRS


def test_a_mapping_that_names_no_column_or_no_field_is_refused(save):
    path = save(PAIRS_CSV)
    cause = "label is mapped to 'Verdict', but no file has such a column"
    assert refusal(path, columns={"label": "Verdict"}).cause == cause
    assert refusal(path, columns={"colour": "label"}).cause.startswith("'colour' cannot be mapped")


def test_two_columns_for_one_field_are_ambiguous(save):
    error = refusal(save(f"{HEADER[:-1].replace('label', 'Label')},LABEL\n{ROW}"))
    assert error.cause == "the columns 'Label' and 'LABEL' are both label"


@pytest.mark.parametrize(
    ("encoding", "word"), [("cp1251", "Хорошо"), ("gbk", "实验充分"), ("mac_roman", "isn\u2019t")]
)
def test_another_legacy_encoding_is_refused_until_it_is_named(save, encoding, word):
    path = save(PAIRS_CSV.replace("café", word).encode(encoding))
    assert refusal(path).cause.startswith("the text is neither UTF-8 nor Windows-1252")
    first = replace(PAIRS[0], hypothesis=f"The {word} test is fair.")
    assert records(path, encoding=encoding) == [first, PAIRS[1]]


def test_a_file_of_two_encodings_names_the_odd_line(save):
    error = refusal(save(PAIRS_CSV.encode() + ROW.replace("Good", "Naïve").encode("cp1252")))
    assert error.origin.line == 5
    assert error.cause.startswith("this line is not UTF-8, though other text in the file is")


def test_each_kind_of_reader_refuses_the_other_kind(save):
    with pytest.raises(InputError, match="line 2: this holds pairs"):
        list(read_papers([save(PAIRS_CSV)]))
    with pytest.raises(InputError, match="line 1: this holds papers"):
        list(read_pairs([save(PAPER_JSONL)]))
