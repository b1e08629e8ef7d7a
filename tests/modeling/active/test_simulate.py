import csv
import io
from dataclasses import replace

import pytest

from corpus.reading import read_pairs
from corpus.records import Pair
from corpus.writing import PAIR_COLUMNS, write_pairs
from modeling import active
from modeling.__main__ import main
from modeling.commands import simulate
from modeling.metrics import average_precision
from tests.shared import SHARED, needs_shared

PRAISE = ("The paper is clearly written.", "I liked the second figure.")
CRITICISM = ("The paper is badly written.", "Line 40 has a typo.", "Define the symbol in Lemma 2.")
# Invented: only the two general verdicts contradict each other.
PAIRS = [
    Pair(f"p{n}", a, b, "clarity", "positive", "negative", 1, f"({i}, {j})", "n" if i + j else "c")
    for n in range(4)
    for i, a in enumerate(PRAISE)
    for j, b in enumerate(CRITICISM)
]


@pytest.fixture
def serve(tmp_path, capsys):
    def run(pairs, *flags, columns=PAIR_COLUMNS):
        path = tmp_path / "pairs.csv"
        path.write_text("".join(write_pairs(pairs, format="csv", columns=columns)))
        assert main(["simulate", str(path), *flags]) == 0
        return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))

    return run


def names(rows):
    return [(row["paper_id"], row["line_pair"]) for row in rows]


def test_the_command_offers_every_strategy():
    assert simulate.STRATEGIES == active.STRATEGIES


def test_random_prints_each_row_once_in_the_seeds_order(serve):
    rows = serve(PAIRS, "--strategy", "random")
    assert list(rows[0]) == list(PAIR_COLUMNS)
    assert sorted(names(rows)) == [(pair.paper_id, pair.line_pair) for pair in PAIRS]
    assert serve(PAIRS, "--strategy", "random", "--budget", "5") == rows[:5]
    assert serve(PAIRS, "--strategy", "random", "--budget", "999") == rows
    assert serve(PAIRS, "--strategy", "random", "--budget", "0") == []
    assert serve(PAIRS, "--strategy", "random", "--seed", "1") != rows


def test_a_pairs_votes_are_served_together_and_count_once(serve):
    votes = [replace(p, annotator=who, extra={"note": "x"}) for who in "ab" for p in PAIRS]
    columns = [*PAIR_COLUMNS, "annotator", "note"]
    rows = serve(votes, "--strategy", "random", "--budget", "2", columns=columns)
    assert [(row["annotator"], row["note"]) for row in rows] == [("a", "x"), ("b", "x")] * 2
    assert names(rows[::2]) == names(rows[1::2])


@pytest.mark.parametrize(
    "flags", [["--budget", "-1"], ["--exploration", "nan"], ["--cold", "--model", "m"]]
)
def test_an_impossible_flag_is_named(flags, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["simulate", "pairs.csv", *flags])
    assert flags[0] in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.model
def test_harvest_with_the_starters_serves_the_contradictions_first(serve):
    rows = serve(PAIRS, "--strategy", "harvest", "--budget", "4")
    assert [row["label"] for row in rows] == ["c"] * 4


@pytest.mark.model
def test_labels_that_were_never_served_do_not_change_the_order(serve):
    flags = ("--cold", "--budget", "9", "--refit-every", "2", "--keep-to-paper")
    served = names(serve(PAIRS, *flags))
    others_flipped = [
        pair
        if (pair.paper_id, pair.line_pair) in served
        else replace(pair, label="n" if pair.label == "c" else "c")
        for pair in PAIRS
    ]
    assert names(serve(others_flipped, *flags)) == served


@pytest.mark.model
@needs_shared
def test_the_shipped_starter_ranks_unseen_papers_well():
    pairs = list(read_pairs([SHARED / "data/iclr2018/pairs-dev.csv"]))[:300]
    features = active.load_features()
    pool, truth = active.Pool.of_pairs(pairs, features.encode), [p.label == "c" for p in pairs]
    cold = active.fit(pool, [], []).probabilities(pool)
    assert average_precision(truth, features.starter.probabilities(pool)) > 0.55
    assert average_precision(truth, cold) > 0.4


def test_a_column_can_be_mapped_as_the_refusal_advises(serve):
    pairs = [replace(pair, extra={"Nr": pair.paper_id}) for pair in PAIRS]
    flags = ["--strategy", "random", "--column", "paper_id=Nr"]
    rows = serve(pairs, *flags, columns=["Nr", *PAIR_COLUMNS[1:]])
    assert sorted(names(rows)) == sorted((pair.paper_id, pair.line_pair) for pair in PAIRS)
