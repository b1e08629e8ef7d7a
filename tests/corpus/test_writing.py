import csv
import io
import json
import zipfile
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from corpus import xlsx
from corpus.errors import InputError
from corpus.parquet import write_parquet
from corpus.records import Paper, Review, Tag
from corpus.spreadsheet import echoed_cell, safe_cell
from corpus.writing import PAIR_COLUMNS, pair_row, write_pairs, write_papers
from tests.corpus.samples import PAIRS, records

COLUMNS = (*PAIR_COLUMNS, "annotator", "=note")
AWKWARD = st.text("-+=@'\"\t\r\n ,;a1_x0D\x01\u2028é<&", min_size=1, max_size=8).filter(str.strip)


def written(pairs, kind):
    if kind in ("csv", "jsonl"):
        return "".join(write_pairs(pairs, format=kind, columns=COLUMNS)).encode()
    if kind == "parquet":
        pytest.importorskip("pyarrow")
    write = xlsx.write_xlsx if kind == "xlsx" else write_parquet
    write((pair_row(pair, COLUMNS) for pair in pairs), buffer := io.BytesIO(), columns=COLUMNS)
    return buffer.getvalue()


@pytest.mark.parametrize("kind", ["csv", "jsonl", "xlsx", "parquet"])
@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=15,
    suppress_health_check=list(HealthCheck),
)
@given(comments=st.lists(AWKWARD, min_size=5, max_size=20))
@example(comments=["- a", "'- a", "''=a", "'a", "\ta", "a\r\nb", "a\rb", "_x000D_", "'-1", " =a"])
def test_export_then_import_loses_nothing(save, kind, comments):
    pairs = [
        replace(PAIRS[1], pair_id=None, hypothesis=text, label="", extra={"=note": text})
        for text in comments
    ] + [replace(PAIRS[0], annotator="@ann", severity="low", extra={"=note": ""})]
    assert records(save(written(pairs, kind))) == pairs


@pytest.mark.parametrize(
    "text",
    ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "  =1", "- a b|c!d", "=a b+SUM (A1)"],
)
def test_no_formula_is_left_live(text):
    assert safe_cell(text) == echoed_cell(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "Plain.", "-0.25", "'Tis so.", "a=b"])
def test_harmless_text_is_not_changed(text):
    assert safe_cell(text) == text


def test_only_an_echo_leaves_a_bulleted_sentence_unguarded():
    pairs = [replace(PAIRS[0], hypothesis="- The proof (p. 3) is neat.")]
    cells = [
        next(csv.DictReader(write_pairs(pairs, format="csv", echo=echo)))["hypothesis"]
        for echo in (True, False)
    ]
    assert cells == ["- The proof (p. 3) is neat.", "'- The proof (p. 3) is neat."]


def test_jsonl_has_the_exact_text_under_the_csvs_names_on_one_line():
    [line] = written([replace(PAIRS[0], premise="=a\u2028b")], "jsonl").decode().splitlines()
    assert (tuple(json.loads(line)), json.loads(line)["premise"]) == (COLUMNS, "=a\u2028b")


def test_papers_survive_a_round_trip(save):
    tags = (Tag(0, 5, "meaningful_comparison", "negative"),)
    reviews = (Review("Thin.", ((0, 5),), tags, "r", 0.0, {"k": [1]}), Review("", (), ()))
    papers = [Paper("p", reviews, "T", "A", "https://example.org", "V", {"x": {"y": None}})]
    assert records(save("".join(write_papers(papers)))) == papers


@pytest.mark.parametrize("kind", ["xlsx", "parquet"])
def test_binary_formats_are_the_same_bytes_every_time(kind):
    assert written(PAIRS, kind) == written(PAIRS, kind)


def test_xlsx_holds_text_and_no_formula_or_date_of_writing():
    content = io.BytesIO(written([replace(PAIRS[0], hypothesis="=1+1")], "xlsx"))
    cell = openpyxl.load_workbook(content).active["C2"]
    assert (cell.value, cell.data_type, cell.quotePrefix) == ("=1+1", "s", True)
    assert {entry.date_time[0] for entry in zipfile.ZipFile(content).infolist()} == {1980}


def test_xlsx_goes_on_to_another_sheet_when_one_is_full(save, monkeypatch):
    monkeypatch.setattr(xlsx, "_ROWS_PER_SHEET", 2)
    content = written(PAIRS * 2, "xlsx")
    assert openpyxl.load_workbook(io.BytesIO(content)).sheetnames == ["Sheet1", "Sheet2"]
    assert [pair.paper_id for pair in records(save(content))] == ["p1", "p2"] * 2


def test_xlsx_refuses_text_that_excel_would_cut():
    with pytest.raises(InputError, match="cell D2 has 40,000 characters"):
        written([replace(PAIRS[0], premise="a" * 40_000)], "xlsx")


def test_parquet_keeps_every_row_when_long_texts_fill_its_groups(tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    texts = [letter * 1_500_000 for letter in "abcd"]

    write_parquet(([text] for text in texts), tmp_path / "long", columns=["body"])

    file = parquet.ParquetFile(tmp_path / "long")
    assert (file.num_row_groups, file.read()["body"].to_pylist()) == (2, texts)
