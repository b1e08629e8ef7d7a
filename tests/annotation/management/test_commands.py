"""The study commands, run as a script outside the project would run them."""

import csv
import io
import json

import pytest
from sklearn.metrics import cohen_kappa_score

from tests.deployment import deployed
from tests.shared import SHARED, needs_shared

HEADER = "paper_id,pair_id,hypothesis,premise,aspect,s1,s2,line_pair,label,annotator\n"
ICLR = SHARED / "data" / "iclr2018"


@pytest.fixture(scope="module")
def lockhorn(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("commands")) as deployment:
        yield deployment


def votes_file(lockhorn, *rows):
    path = lockhorn.folder / "votes.csv"
    lines = (
        f"p,1,=1+{n},Dull.,clarity,positive,negative,,{label},{who}\n" for n, label, who in rows
    )
    path.write_text(HEADER + "".join(lines))
    return path


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@needs_shared
def test_the_real_dev_votes_give_the_known_counts_kappa_and_export(lockhorn):
    files = (ICLR / "papers-dev.jsonl", ICLR / "votes-dev.csv")

    added = lockhorn.run("ingest", "dev", *files)

    assert added == "Added 45 papers, 136 reviews, 138 review pairs, 608 pairs, 1,216 votes.\n"
    assert lockhorn.run("ingest", "dev", *files) == "Added nothing new.\n"
    votes = rows_of(files[1].read_text())
    passes = ([vote["label"] for vote in votes if vote["annotator"] == f"pass-{n}"] for n in (1, 2))
    found = json.loads(lockhorn.run("agreement", "dev", "--json"))
    assert found["mean_kappa"] == pytest.approx(cohen_kappa_score(*passes))
    (couple,) = found["annotators"]
    assert (couple["n"], round(couple["kappa"], 4)) == (608, 0.8596)
    assert couple["low"] < couple["kappa"] < couple["high"]

    lockhorn.run("export", "dev", "--output", "dev.jsonl")
    exported = [json.loads(line) for line in (lockhorn.folder / "dev.jsonl").open()]
    columns = ("paper_id", "pair_id", "hypothesis", "premise", "line_pair", "label")
    published = {
        tuple(r[c] for c in columns) for r in rows_of((ICLR / "pairs-dev.csv").read_text())
    }
    assert len(exported) == 582
    assert {tuple(str(row[c]) for c in columns) for row in exported} <= published


def test_undefined_kappa_is_null_and_a_formula_is_exported_as_text(lockhorn):
    lockhorn.run(
        "ingest", "Étude 2", votes_file(lockhorn, (1, "n", "x"), (1, "n", "y"), (2, "c", "z"))
    )

    found = json.loads(lockhorn.run("agreement", "Étude 2", "--json"))

    assert found["mean_kappa"] is None
    assert [(c["first"], c["second"], c["n"], c["kappa"]) for c in found["annotators"]] == [
        ("x", "y", 1, None),
        ("x", "z", 0, None),
        ("y", "z", 0, None),
    ]
    assert [row["hypothesis"] for row in rows_of(lockhorn.run("export", "etude-2"))] == ["'=1+1"]


def test_a_bad_row_names_file_line_and_cause_and_stores_nothing(lockhorn):
    path = votes_file(lockhorn, (1, "n", "x"), (2, "perhaps", "x"))

    (message,) = lockhorn.run("ingest", "bad", path, status=1).splitlines()

    assert message.startswith("lockhorn: ")
    assert "votes.csv, line 3" in message
    assert "perhaps" in message
    assert "There is no study called “bad”" in lockhorn.run("export", "bad", status=1)


def test_an_unusable_data_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    with deployed(tmp_path, LOCKHORN_DATA=str(tmp_path / "file"), DATABASE_URL="") as lockhorn:
        message = lockhorn.run("export", "any", status=1)

    assert message.startswith("lockhorn: The data folder (LOCKHORN_DATA) is not usable")
