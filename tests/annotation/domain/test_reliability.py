import itertools
import random
from datetime import UTC, date, datetime

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix, f1_score

from annotation.domain import access, adjudication, agreement, browsing, labelling
from annotation.domain.answers import Answer
from annotation.domain.confusion import Cell
from annotation.domain.errors import NotAllowedError
from annotation.domain.gold_agreement import GoldAnswers
from annotation.domain.queue import leases
from annotation.domain.reliability import Ballots, Slice
from annotation.models import Label, Lease
from corpus.reading import read
from tests.factories import add_papers, change, ingest, label_next, make_member, row
from tests.shared import SHARED, needs_shared
from tests.votes import NAMES, add_checks, add_votes, library_kappa, shared

SLICES = [Slice(), Slice(random_only=True), Slice(without_con=True), Slice(True, True, "clarity")]


def within(votes, chosen):
    return [
        vote
        for vote in votes
        if (vote.held_out or not chosen.random_only)
        and vote.value in chosen.labels
        and chosen.aspect in ("", vote.aspect)
    ]


def library_alpha(votes):
    items = sorted({vote.item for vote in votes})
    table = np.full((len(NAMES), len(items)), np.nan)
    for vote in votes:
        table[NAMES.index(vote.name), items.index(vote.item)] = ["c", "n", "con"].index(vote.value)
    return krippendorff.alpha(table, level_of_measurement="nominal")


def test_every_slice_gives_what_the_libraries_give(study, cast):
    votes, ballots = add_votes(study), Ballots(cast.admin)
    for chosen in SLICES:
        kept = within(votes, chosen)
        met = [shared(kept, *couple) for couple in itertools.combinations(NAMES, 2)]
        first, second = (np.concatenate(side) for side in zip(*met, strict=True))
        figures = ballots.figures(chosen)
        assert figures.kappa.value == pytest.approx(library_kappa(kept))
        assert figures.alpha.value == pytest.approx(library_alpha(kept))
        assert figures.raw.value == pytest.approx(np.mean(first == second))
        assert figures.on_c.value == pytest.approx(f1_score(first == "c", second == "c"))
    assert ballots.figures(Slice()).kappa == agreement.measure(study).mean


def test_kappa_by_aspect_and_for_one_couple(study, cast):
    votes, ballots = add_votes(study), Ballots(cast.eve)
    found = ballots.by_aspect(Slice(), (cast.cat.pk, cast.ann.pk))
    for aspect in ("clarity", "substance"):
        first, second = shared(within(votes, Slice(aspect=aspect)), "ann", "cat")
        assert found[aspect].kappa.value == pytest.approx(cohen_kappa_score(first, second))
        assert found[aspect].kappa.n == len(first)
    assert found["motivation"].kappa.value is None
    assert found["motivation"].kappa.reason == "No pair has been labelled by two people."


def test_each_confusion_cell_counts_the_pairs_that_it_leads_to(study, cast):
    votes, ballots = add_votes(study), Ballots(cast.admin)
    couple = (cast.ben.pk, cast.ann.pk)
    expected = confusion_matrix(*shared(votes, "ben", "ann"), labels=["c", "n", "con"])
    assert list(ballots.confusion(Slice(), couple).counts.values()) == expected.ravel().tolist()
    for chosen, who in itertools.product([SLICES[0], SLICES[-1]], [None, couple]):
        for cell, count in ballots.confusion(chosen, who).counts.items():
            split = "random" if chosen.random_only else ""
            filters = browsing.Filters(cell=cell, aspect=chosen.aspect, split=split)
            assert browsing.search(cast.admin, filters).count() == count


def test_only_the_last_blind_label_that_counts_is_measured(study, cast):
    add_papers(study, pairs=7)
    anns = [label_next(cast.ann, value) for value in "ccnnccn"]
    bens = [label_next(cast.ben, value) for value in "cnnncn"]
    ann = {lease.pair_id: value for lease, value in zip(anns, "ccnnccn", strict=True)}
    ben = {lease.pair_id: value for lease, value in zip(bens, "cnnncn", strict=True)}
    revised, revealed, voided = bens[1], bens[2], bens[3]

    labelling.submit(cast.ben, revised.token, Answer("con"))
    ben[revised.pair_id] = "con"
    access.reveal(cast.ben, [revealed.pair])
    labelling.submit(cast.ben, revealed.token, Answer("c"))
    cast.ben.labels.filter(pair=voided.pair).update(voided=True)
    del ben[voided.pair_id]
    late = leases.next_lease(cast.ben)
    change(late, state=Lease.State.RELEASED)
    label_next(cast.cat, "n")
    assert not labelling.submit(cast.ben, late.token, Answer("c")).counted

    couple, ballots = (cast.ann.pk, cast.ben.pk), Ballots(cast.admin)
    kappa = ballots.figures(Slice(), couple).kappa
    assert kappa.n == 5
    assert kappa.value == pytest.approx(cohen_kappa_score([ann[x] for x in ben], [*ben.values()]))
    for cell in ballots.confusion(Slice(), couple).counts:
        found = browsing.search(cast.admin, browsing.Filters(cell=cell))
        assert {pair.pk for pair in found} == {
            pair for pair in ben if (ann[pair], ben[pair]) == (cell.row, cell.column)
        }


def test_an_experts_decision_leaves_kappa_alone(study, cast):
    add_votes(study)
    before = Ballots(cast.admin).figures(Slice())
    adjudication.decide(cast.eve, adjudication.waiting(cast.eve).first().pk, Answer("c"))
    assert Ballots(cast.admin).figures(Slice()) == before


@pytest.mark.parametrize(("last", "days", "start"), [(5, 1, 5), (23, 7, 22)])
def test_a_pair_falls_in_the_period_of_its_last_vote(study, cast, last, days, start):
    votes = add_votes(study)
    assert Ballots(cast.admin).trend(Slice()).kappas == {}

    study.labels.update(source=Label.Source.QUEUE, created_at=datetime(2026, 3, 1, tzinfo=UTC))
    later = study.labels.filter(member=cast.ann, pair__aspect="substance")
    later.update(created_at=datetime(2026, 3, last, 23, 59, tzinfo=UTC))
    items = {vote.item for vote in votes if (vote.name, vote.aspect) == ("ann", "substance")}
    trend = Ballots(cast.admin).trend(Slice())
    assert trend.days == days
    assert {day: kappa.value for day, kappa in trend.kappas.items()} == pytest.approx(
        {
            date(2026, 3, 1): library_kappa([x for x in votes if x.item not in items]),
            date(2026, 3, start): library_kappa([x for x in votes if x.item in items]),
        }
    )


def test_checks_and_votes_on_gold_are_marked_against_it(study, cast):
    pairs = add_checks(study, cast.ann, gold="ccnnnc", given=["c", "n", "n", "con", "n", "c"])
    key, chance = pairs[0].paper.key, random.Random(1)
    bens = [chance.choice("cn") for _ in pairs]
    ingest(study, *(row(key, n, label=value, annotator="ben") for n, value in enumerate(bens)))
    cast.ann.labels.filter(pair=pairs[5]).update(voided=True)
    Label.objects.create(study=study, pair=pairs[0], member=cast.eve, value="c", source="gold")

    answers = GoldAnswers(cast.admin, Slice())
    anns = ["c", "n", "n", "con", "n"]
    assert {pk: marks.kappa.value for pk, marks in answers.by_member().items()} == pytest.approx(
        {
            cast.ann.pk: cohen_kappa_score(anns, list("ccnnn")),
            cast.ben.pk: cohen_kappa_score(bens, list("ccnnnc")),
        }
    )
    overall = cohen_kappa_score(anns + bens, list("ccnnn" + "ccnnnc"))
    assert answers.overall().kappa.value == pytest.approx(overall)
    assert GoldAnswers(cast.admin, Slice(without_con=True)).overall().kappa.n == 10
    assert answers.confusion(cast.ann.pk).counts[Cell("n", "n", cast.ann.pk, gold=True)] == 2
    for who in (None, cast.ann.pk):
        for cell, count in answers.confusion(who).counts.items():
            assert browsing.search(cast.admin, browsing.Filters(cell=cell)).count() == count


def test_an_expert_who_labels_finds_none_of_their_own_checks(study, cast):
    both = make_member(study, "bo", "annotator", "expert")
    add_checks(study, both, gold="cn", given="cc")
    assert GoldAnswers(cast.admin, Slice()).overall().kappa.n == 2
    assert GoldAnswers(both, Slice()).by_member() == {}
    for filters in ({"annotator": both.pk}, {"cell": Cell("c", "n", both.pk, gold=True)}):
        assert browsing.search(cast.admin, browsing.Filters(**filters)).exists()
        assert not browsing.search(both, browsing.Filters(**filters)).exists()


def test_annotators_may_not_measure(cast):
    with pytest.raises(NotAllowedError):
        Ballots(cast.ann)
    with pytest.raises(NotAllowedError):
        GoldAnswers(cast.ann, Slice())


@needs_shared
def test_the_dev_votes_give_their_known_kappa(study, cast):
    ingest(study, *read([SHARED / "data/iclr2018/votes-dev.csv"]))
    kappa = Ballots(cast.admin).figures(Slice()).kappa
    assert (round(kappa.value, 4), kappa.n) == (0.8596, 608)
