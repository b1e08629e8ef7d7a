from dataclasses import replace

import pytest

from annotation.domain import adjudication
from annotation.domain.answers import Answer
from annotation.domain.errors import NotAllowedError, NotFoundError, RuleError
from annotation.domain.learning import doubts
from annotation.models import Bar, Label, Role
from annotation.models.learning import Doubt
from tests.annotation.domain.learning.studies import (
    add_invented,
    invented_rows,
    new_keys,
    perform,
    run,
)
from tests.factories import add_gold, add_papers, change, ingest, label_next, make_member


def offered(member):
    return [doubt.pair for doubt in doubts.offered(member)]


def doubted(pair):
    pair.refresh_from_db()
    return Doubt.objects.create(pair=pair, label=pair.label, chance=0.02).pair


@pytest.mark.model
def test_the_wrong_label_on_a_train_paper_is_offered_until_it_is_kept(study, cast):
    add_invented(study, 40)
    keys = [*new_keys(study, 1), *new_keys(study, 1, "validation")]
    ingest(study, *(replace(invented_rows(key)[0], label="n") for key in keys))
    wrong = study.pairs.get(paper__key=keys[0])

    job, first = run(study, "assess"), offered(cast.eve)
    for _ in range(2):
        doubts.keep(cast.eve, wrong.pk)
    run(study, "assess")

    assert (job.message, first) == ("Doubted 1 of 161 final labels.", [wrong])
    assert offered(cast.eli) == []
    assert study.audit_entries.filter(action="kept a doubted label", pair=wrong).count() == 1


def test_too_few_papers_cannot_be_assessed(study, cast):
    add_invented(study, 2)

    job = perform(doubts.look_again(cast.eve))

    assert job.message.endswith("from 5 train papers, and the study has them from 2.")


def test_a_reopened_pair_waits_for_an_expert_and_is_not_offered_twice(study, cast):
    pair = doubted(add_invented(study, 1)[0])

    doubts.reopen(cast.eve, pair.pk)
    conflicts = list(adjudication.waiting(cast.eli))
    adjudication.decide(cast.eli, pair.pk, Answer("c"))

    assert (conflicts, offered(cast.eli)) == ([pair], [])
    with pytest.raises(RuleError, match="no longer waits"):
        doubts.reopen(cast.eli, pair.pk)


def test_a_doubt_ends_when_its_label_changes(study, cast):
    pair = doubted(add_invented(study, 1)[0])

    adjudication.reopen(cast.eve, pair.pk)
    adjudication.decide(cast.eve, pair.pk, Answer("n"))

    assert offered(cast.eli) == []


def test_barred_papers_and_other_roles_get_nothing(study, cast):
    pair = doubted(add_invented(study, 1)[0])
    Bar.objects.create(member=cast.eve, paper=pair.paper, set_by=cast.admin)

    assert (offered(cast.eve), offered(cast.eli)) == ([], [pair])
    with pytest.raises(NotFoundError):
        doubts.keep(cast.eve, pair.pk)
    with pytest.raises(NotAllowedError):
        doubts.keep(cast.admin, pair.pk)


def test_nobody_is_offered_their_own_check_nor_by_default_their_own_label(study, cast):
    change(study, labels_per_pair=1)
    both = make_member(study, "bo", Role.ANNOTATOR, Role.EXPERT)
    add_papers(study)
    own = doubted(label_next(both).pair)
    check = doubted(add_gold(study, labels="c")[0])
    Label.objects.create(
        study=study, pair=check, member=both, value="n", source="check", counted=False
    )

    by_default = offered(both)
    change(study, experts_decide_own=True)

    assert (by_default, offered(both), offered(cast.eve)) == ([], [own], [own, check])
