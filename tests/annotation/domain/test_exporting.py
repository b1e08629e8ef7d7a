import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from annotation.domain import agreement, bars, exporting, studies
from annotation.domain.errors import NotAllowedError, RuleError
from annotation.domain.importing import pipeline
from annotation.domain.queue import leases
from annotation.domain.snapshots import snapshot
from annotation.models import Import, Paper
from corpus.reading import read
from tests.annotation.domain.lived_in import AWKWARD, TEST_PAPER, live_in
from tests.factories import at_once, change, ingest, label_next, paper, row


def records_of(by, content):
    return [json.loads(line) for line in exporting.export(by, "jsonl", content=content)]


def everything(study):
    exported = {content: records_of(study, content) for content in exporting.CONTENTS}
    # A vote's place among its pair's votes is the only order that a file does not keep.
    exported["votes"].sort(key=json.dumps)
    return exported, agreement.measure(study)


def test_the_default_is_the_final_labels_in_the_pairs_columns(study, cast):
    live_in(study, cast)
    output = io.StringIO()

    call_command("export", study.name, stdout=output)

    header, *rows = csv.reader(io.StringIO(output.getvalue(), newline=""))
    assert ",".join(header) == (
        "paper_id,pair_id,hypothesis,premise,aspect,s1,s2,line_pair,label,severity"
    )
    assert [(each[0], each[7], *each[8:]) for each in rows] == [
        ("p", "(0, 0)", "c", "high"),
        ("p", "(0, 1)", "n", ""),
        (TEST_PAPER, "(0, 0)", "c", "low"),
        ("007", "(0, 0)", "n", ""),
    ]
    assert rows[-1][2:4] == [f"'{text}" for text in AWKWARD]


def test_all_pairs_carry_their_state_and_every_imported_column(study, cast):
    live_in(study, cast)

    names = ("label", "pair_state", "provenance", "explanation", "batch", "source_provenance")
    assert [tuple(each[name] for name in names) for each in records_of(study, "pairs")] == [
        ("c", "settled", "agreed", "", "", ""),
        ("n", "settled", "expert", "As ben said.", "", ""),
        ("", "excluded", "", "Garbled.", "", ""),
        ("", "conflict", "", "", "", ""),
        ("", "open", "", "", "", ""),
        ("c", "settled", "gold", "", "", ""),
        ("n", "settled", "imported", "", "=1", ""),
        ("", "open", "", "", "", "a web crawl"),
        ("con", "conflict", "", "", "", ""),
        ("", "open", "", "", "", ""),
    ]


def test_votes_leave_out_checks_voided_labels_and_old_revisions(study, cast):
    live_in(study, cast)

    votes = records_of(study, "votes")

    assert [each["annotator"] for each in votes] == [
        "ann",
        "ben",
        "cat",
        *["ann", "ben"] * 3,
        "dee",
    ]
    names = ("label", "blind_label", "basis", "served_by", "device")
    assert [tuple(votes[n][name] for name in names) for n in (0, 2, -1)] == [
        ("c", "c", "ann thinks so", "random slice", ""),
        ("c", "n", "", "", ""),
        ("n", "n", "", "", "phone"),
    ]


@pytest.mark.parametrize("file_format", exporting.FORMATS)
@pytest.mark.parametrize("together", [True, False])
def test_export_then_import_loses_nothing(study, cast, tmp_path, file_format, together):
    live_in(study, cast)
    paths = [tmp_path / f"pairs.{file_format}", tmp_path / f"votes.{file_format}"]
    paths.insert(0, tmp_path / "papers.jsonl")
    for path in paths:
        call_command("export", study.name, content=path.stem, output=path)

    for step in [paths] if together else [[path] for path in paths]:
        pipeline.ingest("Copy", read(step))

    assert everything(studies.find_study("Copy")) == everything(study)


def test_a_study_is_unchanged_by_its_own_export(study, cast, tmp_path):
    live_in(study, cast)
    before = everything(study)
    for content in exporting.CONTENTS:
        call_command("export", study.name, content=content, output=tmp_path / f"{content}.jsonl")

    assert pipeline.ingest(study.name, read([tmp_path])).counts == {}
    assert everything(study) == before


@pytest.mark.parametrize("content", exporting.CONTENTS)
def test_an_admin_gets_nothing_of_a_paper_that_they_are_barred_from(study, cast, content):
    live_in(study, cast)
    bars.step_back_from_paper(cast.admin, Paper.objects.get(key="p").pk)

    keys = {each.get("id") or each["paper_id"] for each in records_of(cast.admin, content)}

    assert "007" in keys
    assert "p" not in keys
    entry = study.audit_entries.latest("id")
    assert (entry.member, entry.detail) == (cast.admin, f"{exporting.CONTENTS[content]} as jsonl")


def test_an_admin_who_labels_is_not_served_the_pairs_whose_votes_they_took(study, cast):
    ingest(study, paper("p"))
    label_next(cast.ann)
    change(cast.admin, is_annotator=True)

    records_of(cast.admin, "votes")

    assert leases.next_lease(cast.admin) is None


def test_only_an_admin_exports(cast):
    with pytest.raises(NotAllowedError):
        exporting.export(cast.eve, "csv")


def test_nothing_is_exported_from_half_an_import(study):
    Import.objects.create(study=study, state=Import.State.PUBLISHED)

    with pytest.raises(RuleError, match="An import is being stored"):
        exporting.export(study, "csv")


def test_a_dash_for_the_output_is_standard_output(study):
    ingest(study, row(label="c"))
    output = io.StringIO()

    call_command("export", study.name, "--format=JSONL", "--output=-", stdout=output)

    assert json.loads(output.getvalue())["label"] == "c"


def test_a_refused_export_leaves_the_earlier_file(study, tmp_path):
    ingest(study, row(premise="x" * 40_000, label="c"))
    path = tmp_path / "labels.xlsx"
    path.write_text("earlier")

    with pytest.raises(CommandError, match="cell D2 has 40,000 characters"):
        call_command("export", study.name, output=path)
    with pytest.raises(CommandError, match="The papers can be written only as jsonl"):
        call_command("export", study.name, content="papers", output=path)

    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.django_db(transaction=True)
def test_a_snapshot_stands_still_and_keeps_nobody_from_writing(study):
    ingest(study, paper("p"))

    with snapshot() as using:
        assert Paper.objects.using(using).count() == 1
        assert at_once(lambda: ingest(study, paper("q"))["papers"]) == [1]
        assert (Paper.objects.using(using).count(), Paper.objects.count()) == (1, 2)
