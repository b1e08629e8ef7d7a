import csv
import subprocess
import sys

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import metrics

from modeling.agreement import (
    Estimate,
    Votes,
    cohen_kappa,
    confusion_matrix,
    raw_agreement,
    specific_agreement,
)
from tests.shared import SHARED, needs_shared

LABELS = ["c", "n", "con"]
quick = settings(derandomize=True, max_examples=40, deadline=None)
label = st.sampled_from(LABELS)
# A row for each pair and a column for each of four annotators, who may have passed it over.
grids = st.lists(st.lists(st.none() | label, min_size=4, max_size=4), min_size=1, max_size=25)


def rows_of(grid):
    return [
        (pair, annotator, given, pair // 2)
        for pair, row in enumerate(grid)
        for annotator, given in enumerate(row)
        if given
    ]


@quick
@given(st.lists(st.tuples(label, label), min_size=2, max_size=40))
def test_two_annotators_figures_match_scikit_learn(rows):
    first, second = zip(*rows, strict=True)
    assume(len({*first, *second}) > 1 and "c" in first)
    f1 = metrics.f1_score(first, second, labels=["c"], average="macro")

    assert cohen_kappa(first, second).value == pytest.approx(
        metrics.cohen_kappa_score(first, second)
    )
    assert raw_agreement(first, second).value == metrics.accuracy_score(first, second)
    assert specific_agreement(first, second).value == pytest.approx(f1)
    assert confusion_matrix(first, second) == (
        metrics.confusion_matrix(first, second, labels=LABELS).tolist()
    )


@quick
@given(grids)
def test_alpha_matches_the_krippendorff_package(grid):
    shared = [row for row in grid if row.count(None) < 3]
    assume(len({given for row in shared for given in row if given}) > 1)
    data = [[LABELS.index(given) if given else np.nan for given in row] for row in grid]

    alpha = Votes(rows_of(grid)).krippendorff_alpha()

    expected = krippendorff.alpha(np.transpose(data), level_of_measurement="nominal")
    assert (alpha.value, alpha.n) == (pytest.approx(expected), len(shared))


@quick
@given(grids)
def test_many_annotators_figures_are_those_of_each_two(grid):
    votes = Votes(rows_of(grid))
    kappas = votes.kappas()
    for (one, other), kappa in kappas.items():
        shared = [(r[one], r[other], i // 2) for i, r in enumerate(grid) if r[one] and r[other]]
        first, second, papers = zip(*shared, strict=True)
        two = votes.between(other, one)
        assert kappa == cohen_kappa(first, second, papers=papers)
        assert two.confusion_matrix() == confusion_matrix(second, first)
        assert two.raw_agreement() == raw_agreement(second, first, papers=papers)
        assert two.specific_agreement() == specific_agreement(second, first, papers=papers)

    defined = [kappa.value for kappa in kappas.values() if kappa.value is not None]
    assert votes.mean_kappa().value == (pytest.approx(np.mean(defined)) if defined else None)


@quick
@given(grids)
def test_a_slice_is_the_same_as_having_only_those_votes_in_any_order(grid):
    rows = rows_of(grid)
    sliced = Votes(rows).where([row[2] != "con" for row in rows])
    alone = Votes(row for row in reversed(rows) if row[2] != "con")

    assert sliced.kappas() == alone.kappas()
    assert sliced.krippendorff_alpha().value == pytest.approx(alone.krippendorff_alpha().value)


def test_no_shared_pairs_is_undefined():
    nothing = Estimate(None, None, None, 0, "No pair has been labelled by two people.")
    assert cohen_kappa([], []) == nothing
    for votes in Votes([]), Votes([(1, "ada", "c", "p"), (2, "bo", "c", "p")]):
        assert votes.mean_kappa() == votes.krippendorff_alpha() == votes.raw_agreement() == nothing
        assert votes.specific_agreement() == votes.between("ada", "cy").mean_kappa() == nothing
        assert votes.kappas() == {}
        assert votes.confusion_matrix() == [[0, 0, 0]] * 3


def test_a_single_label_is_undefined():
    assert cohen_kappa("nnn", "nnn") == Estimate(
        None, None, None, 3, "Every label is the same, so agreement cannot be told from chance."
    )
    assert specific_agreement("nnn", "nnn").reason == "Nobody has labelled any of these pairs C."


def test_rows_that_do_not_line_up_are_refused():
    with pytest.raises(ValueError, match="lengths differ"):
        cohen_kappa("cn", "cn", papers=[1])
    with pytest.raises(ValueError, match="two votes on one pair"):
        Votes([(1, "ada", "c", "p"), (1, "ada", "n", "p")])


def test_importing_agreement_loads_no_learning_library():
    code = "import sys, modeling.agreement; print({'scipy', 'sklearn', 'torch'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@needs_shared
def test_the_real_votes_have_their_published_kappa():
    with (SHARED / "data/iclr2018/votes-dev.csv").open(encoding="utf-8", newline="") as file:
        votes = Votes(
            (
                (r["paper_id"], r["pair_id"], r["line_pair"]),
                r["annotator"],
                r["label"],
                r["paper_id"],
            )
            for r in csv.DictReader(file)
        )
    kappa = votes.mean_kappa()
    assert (round(kappa.value, 4), kappa.n) == (0.8596, 608)
    assert 0.78 < kappa.low < kappa.value < kappa.high < 0.93
