import csv
import io
import json
from dataclasses import replace

import pytest

from corpus.writing import PAIR_COLUMNS, write_pairs, write_papers
from modeling.__main__ import main
from modeling.cards import read_card
from modeling.splitting import split_by_paper, split_by_row
from tests.modeling.models import invented


@pytest.fixture
def command(capsys):
    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def papers_file(tmp_path):
    path = tmp_path / "papers.jsonl"
    path.write_text("".join(write_papers(invented.papers(24))))
    return path


@pytest.fixture
def pairs_file(tmp_path):
    path = tmp_path / "pairs.csv"
    pairs = [replace(pair, extra={"note": "caf\u00e9"}) for pair in invented.pairs()]
    lines = write_pairs(pairs, format="csv", columns=[*PAIR_COLUMNS, "note"])
    path.write_text("".join(lines), encoding="utf-8")
    return path


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_tag_prints_papers_with_sentences_and_labels(command, tagger_folder, tmp_path):
    path = tmp_path / "new.jsonl"
    path.write_text('{"id": "p", "reviews": [{"text": "The idea is here. The proof is old."}]}\n')
    status, out, _ = command("tag", path, "--model", tagger_folder)
    [review] = json.loads(out)["reviews"]
    assert status == 0
    assert review["sentences"] == [[0, 17], [18, 35]]
    assert review["labels"] == [[18, 35, "originality_negative"]]


def test_tag_marks_its_tags_as_a_models_even_where_they_replace_an_experts(
    command, tagger_folder, tmp_path
):
    reviews = [{"text": "It is old."}, {"text": "Fine.", "labels": [], "tag_source": "expert"}]
    path = tmp_path / "new.jsonl"
    path.write_text(json.dumps({"id": "p", "reviews": reviews}))
    tagged = json.loads(command("tag", path, "--model", tagger_folder)[1])["reviews"]
    assert [review.get("tag_source") for review in tagged] == ["model", "model"]


def test_a_tagger_trains_and_is_measured_on_asap_reviews_tag_file(command, base, tmp_path):
    """That file has a tokenised review on each line, and its spans may be parts of sentences."""
    path, output = tmp_path / "review_with_aspect.jsonl", tmp_path / "tagger"
    lines = []
    for paper in invented.papers(24):
        for review in paper.reviews:
            text, labels = review.text.replace(".", " ."), []
            for tag in review.tags:
                words = review.text[tag.start : tag.end].removeprefix("The ").removesuffix(".")
                labels.append([text.index(words), text.index(words) + len(words), tag.name])
            lines.append(json.dumps({"id": paper.id, "text": text, "labels": labels}))
    path.write_text("\n".join(lines))
    settings = invented.tagger_settings(base)
    names = ("epochs", "batch_size", "learning_rate", "head_learning_rate", "patience")
    options = [f"--{name.replace('_', '-')}={getattr(settings, name)}" for name in names]

    assert command("train", "tagger", path, "--base", base, "--output", output, *options)[0] == 0
    _, out, _ = command("evaluate", "tagger", path, "--model", output, "--test", "--json")

    scores = json.loads(out)
    assert [scores[a]["joint_f1"]["value"] for a in ("clarity", "originality")] == [1, 1]


def test_tag_explains_its_tags_only_when_asked(command, tagger_folder, papers_file):
    _, out, _ = command("tag", papers_file, "--model", tagger_folder, "--explain")
    [review] = json.loads(out.splitlines()[0])["reviews"]
    explained = {(review["text"][start:end], aspect) for start, end, aspect in review["key_words"]}
    assert {aspect for _, aspect in explained} == {"clarity", "originality"}
    assert ("novel", "originality") in explained

    papers_file.write_text(out)
    assert "key_words" not in command("tag", papers_file, "--model", tagger_folder)[1]


def test_score_keeps_the_rows_and_adds_its_columns_once(command, classifier_folder, pairs_file):
    given = rows_of(pairs_file.read_text(encoding="utf-8"))
    status, out, _ = command("score", pairs_file, "--model", classifier_folder)
    rows = rows_of(out)
    assert status == 0
    assert list(rows[0]) == [*given[0], "probability", "predicted", "predicted_severity"]
    assert [{name: row[name] for name in given[0]} for row in rows] == given
    assert [(row["predicted"], row["predicted_severity"]) for row in rows] == [
        (row["label"], row["severity"]) for row in given
    ]
    pairs_file.write_text(out, encoding="utf-8")
    assert command("score", pairs_file, "--model", classifier_folder)[1] == out


def test_train_splits_by_paper_and_says_where_it_runs(command, base, pairs_file, tmp_path):
    output = tmp_path / "model"
    flags = ["--base", base, "--epochs", 1, "--no-show-aspect", "--device", "cpu"]
    status, out, err = command("train", "classifier", pairs_file, "--output", output, *flags)
    card, parts = read_card(output), split_by_paper(invented.pairs())
    assert status == 0
    assert "Training on CPU (1 thread), in float32" in err
    assert out.startswith("| Aspect  | Pairs |")
    assert (card.settings["epochs"], card.settings["show_aspect"]) == (1, False)
    assert card.data["train"]["distinct_pairs"] == len(parts["train"])
    assert card.scores["all"]["pairs"] == len(parts["validation"])


def test_evaluate_prints_json_or_a_table(
    command, tagger_folder, classifier_folder, papers_file, pairs_file
):
    _, out, _ = command("evaluate", "tagger", papers_file, "--model", tagger_folder)
    cells = [[cell.strip() for cell in line.split("|")[1:3]] for line in out.splitlines()]
    assert cells[2:4] == [["motivation", "-"], ["clarity", "100.0 (100.0-100.0)"]]
    flags = ["--model", classifier_folder, "--json", "--test"]
    scores = json.loads(command("evaluate", "classifier", pairs_file, *flags)[1])["all"]
    assert scores["pairs"] == len(split_by_paper(invented.pairs())["test"])
    assert scores["f1"]["value"] == 1


def test_reproduce_makes_both_tables_and_reuses_its_models(
    command, base, papers_file, pairs_file, tmp_path
):
    nli = invented.save_tiny_model(
        tmp_path / "nli", kind="ForSequenceClassification", id2label={0: "contradiction", 1: "no"}
    )
    output = tmp_path / "results"
    arguments = ["reproduce", "--pairs", pairs_file, "--tags", papers_file, "--output", output]
    arguments += ["--nli", nli, "--classifiers", base, "/gone", "--encoders", base, "--epochs", 1]
    status, out, err = command(*arguments)
    tables = json.loads((output / "tables.json").read_text())
    assert status == 0
    assert {title: list(rows) for title, rows in tables.items()} == {
        f"Table {number}, split by {split}": rows
        for split in ("row", "paper")
        for number, rows in [
            (2, [f"{nli}, zero-shot", base]),
            (3, [f"Multi-task ({base})", f"MIMLLN ({base})"]),
        ]
    }
    assert out.endswith("Not run: /gone. There is no model folder at /gone.\n")
    assert err.count("Training on") == 6
    _, again, err = command(*arguments, "--splits", "paper")
    assert "Training on" not in err
    assert again.split("##")[1] in out


def test_the_split_by_row_is_seeded_and_loses_nothing():
    pairs = invented.pairs()
    parts = split_by_row(pairs, seed=1)
    assert [len(part) for part in parts.values()] == [38, 5, 5]
    assert all(sum(pair in part for part in parts.values()) == 1 for pair in pairs)
    assert split_by_row(pairs, seed=1) == parts != split_by_row(pairs, seed=2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tag PAIRS", "holds pairs, but papers"),
        ("score PAIRS --model OUT", "is not a saved Lockhorn model: there is no such folder"),
        ("train classifier PAIRS --output OUT --context none", "not a setting of a classifier"),
        ("train classifier PAIRS --output OUT --preset multitask", "presets are study, paper"),
        ("train tagger PAPERS --output OUT --epochs 0", "epochs must be at least 1"),
        ("evaluate language-model PAIRS", "has no default model"),
        ("evaluate classifier PAIRS --limit 3", "--limit is only for"),
        ("reproduce --output OUT", "Give --pairs for Table 2"),
    ],
)
def test_bad_input_gets_one_line_and_no_output(
    command, papers_file, pairs_file, tmp_path, line, message
):
    paths = {"PAIRS": pairs_file, "PAPERS": papers_file, "OUT": tmp_path / "out"}
    status, out, err = command(*(paths.get(word, word) for word in line.split()))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
    assert not paths["OUT"].exists()
