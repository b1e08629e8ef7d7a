import pytest

from annotation.domain import bars, exporting
from annotation.domain.errors import NotAllowedError
from annotation.domain.learning import examples, schedule
from annotation.domain.queue import leases
from annotation.domain.reports import assigning, deleting, marking, opting_in, teaching
from annotation.models import Role
from corpus.records import Pair
from corpus.splits import SPLITS, split_of
from tests.factories import ingest, make_member, paper, paper_ids, row
from tests.reports import CLEAR, MUDDLED, NOVEL, OLD, keys_for, reviewed, send

TRAIN_ID, TEST_ID = next(paper_ids()), next(paper_ids("test"))


def judge(cast, work, key=TRAIN_ID):
    found = send(cast.editor, work, reviewed(key))
    for each, verdict in zip(found.disagreements, ("confirmed", "dismissed"), strict=True):
        marking.mark(cast.editor, each.pk, verdict=verdict)
    return found.paper


def trained_on(study):
    return [
        (split, pair.hypothesis, pair.premise, pair.label)
        for split in SPLITS
        for pair in examples.pairs_from(examples.classifier_rows(study, split))
    ]


def exported(cast, content):
    file_format = exporting.formats_for(content)[0]
    chunks = exporting.export(cast.admin, file_format, content=content)
    return "".join(chunk if isinstance(chunk, str) else chunk.decode() for chunk in chunks)


def test_verdicts_are_trained_on_only_while_an_admin_consents(study, cast, work):
    judged = judge(cast, work)
    assert trained_on(study) == []
    with pytest.raises(NotAllowedError):
        teaching.set_consent(cast.editor, given=True)

    teaching.set_consent(cast.admin, given=True)
    assert trained_on(study) == [("train", CLEAR, MUDDLED, "c"), ("train", NOVEL, OLD, "n")]
    assert not any(CLEAR in exported(cast, content) for content in exporting.CONTENTS)

    teaching.set_consent(cast.admin, given=False)
    assert trained_on(study) == []
    teaching.set_consent(cast.admin, given=True)
    deleting.delete_paper(cast.editor, judged.pk)
    assert trained_on(study) == []


def test_held_out_papers_and_pairs_teach_nothing(study, cast, work):
    teaching.set_consent(cast.admin, given=True)
    judge(cast, work, TEST_ID)
    assert teaching.lessons(study) == []

    judge(cast, work)
    ingest(study, Pair(TEST_ID, CLEAR, MUDDLED, "clarity", "positive", "negative"))
    assert [pair.hypothesis for pair in teaching.lessons(study)] == [NOVEL]


def test_enough_verdicts_start_a_training(study, cast, work, monkeypatch):
    monkeypatch.setattr(schedule, "FIRST_TRAINING", 2)
    held_out = next(paper_ids("validation"))
    ingest(study, *(row(held_out, n, label="cn"[n % 2]) for n in range(10)))
    teaching.set_consent(cast.admin, given=True)

    judge(cast, work)

    assert study.jobs.get(kind="classifier").arguments["labels"] == 2


@pytest.mark.parametrize("consent", [True, False])
def test_opting_in_copies_reviews_conflicts_and_with_consent_labels(study, cast, work, consent):
    teaching.set_consent(cast.admin, given=consent)
    venue = judge(cast, work).venue_id
    assigning.bar(cast.admin, cast.editor.pk, [TRAIN_ID])

    for _ in range(2):
        job = opting_in.opt_in(cast.admin, venue)
        work()

    job.refresh_from_db()
    assert job.state == "done", job.message
    assert CLEAR in exported(cast, "papers")
    labels = sorted(study.pairs.values_list("label", "provenance"))
    assert labels == ([("c", "editor"), ("n", "editor")] if consent else [])
    assert len(trained_on(study)) == len(labels)
    assert cast.editor.bars.get().paper.key == TRAIN_ID


def test_opting_in_replaces_no_other_paper_with_the_same_id(study, cast, work):
    ingest(study, paper(TEST_ID))

    opting_in.opt_in(cast.admin, judge(cast, work, TEST_ID).venue_id)
    work()

    old, new = study.papers.order_by("id")
    assert (old.reviews.count(), new.reviews.count()) == (2, 2)
    assert new.key.startswith(f"{TEST_ID} (Tides")
    assert split_of(new.key) == "test"


def test_an_editor_overrules_no_annotator(study, cast, work):
    vote = Pair(TRAIN_ID, CLEAR, MUDDLED, "clarity", "positive", "negative", 1, "", "n", "", "ann")
    ingest(study, reviewed(TRAIN_ID), vote)
    teaching.set_consent(cast.admin, given=True)

    opting_in.opt_in(cast.admin, judge(cast, work).venue_id)
    work()

    assert sorted(study.pairs.values_list("aspect", "label")) == [
        ("clarity", ""),
        ("originality", "n"),
    ]


def test_whoever_saw_a_report_is_not_served_its_copy_under_another_id(study, cast, work):
    both = make_member(study, "both", Role.EDITOR, Role.ANNOTATOR)
    ingest(study, row(TRAIN_ID, 1, label="n"))
    venue = send(both, work, paper(TRAIN_ID)).paper.venue_id

    opting_in.opt_in(cast.admin, venue)
    work()

    assert leases.next_lease(both) is None
    assert leases.next_lease(cast.ann).pair.paper.key.startswith(f"{TRAIN_ID} (Tides")


def test_a_bar_from_the_studys_paper_covers_its_copy_under_another_id(study, cast, work):
    ingest(study, row(TRAIN_ID, 1, label="n"))
    bars.bar(cast.admin, cast.ann.pk, study.papers.get().pk)

    opting_in.opt_in(cast.admin, send(cast.editor, work, paper(TRAIN_ID)).paper.venue_id)
    work()

    assert study.papers.count() == 2
    assert leases.next_lease(cast.ann) is None


def test_lifting_a_conflict_shows_a_paper_that_was_opted_in_again(cast, work):
    opting_in.opt_in(cast.admin, judge(cast, work).venue_id)
    work()
    assigning.bar(cast.admin, cast.editor.pk, [TRAIN_ID])

    assigning.unbar(cast.admin, cast.editor.pk, cast.editor.report_bars.get().pk)

    assert keys_for(cast.editor) == [TRAIN_ID]
