"""Reports from real, tiny models: by the command, and by the worker."""

import json

import pytest

from annotation.domain import jobs, working
from annotation.domain.learning import full, tagger
from annotation.domain.reports import submitting, triage
from corpus.records import Paper, Review
from corpus.writing import write_papers
from modeling.__main__ import main

CLEAR, CONFUSING = "The paper is clear.", "The proof is very confusing."
PAPER = Paper("p", (Review(f"The idea is here. {CLEAR}"), Review(CONFUSING)))


@pytest.fixture
def models(tagger_folder, classifier_folder):
    return ["--tagger", str(tagger_folder), "--classifier", str(classifier_folder)]


def test_the_command_reports_each_paper_with_offsets_into_its_reviews(models, tmp_path, capsys):
    path = tmp_path / "papers.jsonl"
    path.write_text("".join(write_papers([PAPER, Paper("alone", (Review(CLEAR),))])))

    assert main(["detect", str(path), "--format", "jsonl", "--top", "1", *models]) == 0

    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    [found] = first["contradictions"]
    assert (found["aspect"], found["second"]["text"]) == ("clarity", CONFUSING)
    assert PAPER.reviews[0].text[found["first"]["start"] : found["first"]["end"]] == CLEAR
    assert second["statements"] == [
        "This paper has only one review, so there is nothing to compare."
    ]


def test_the_worker_uses_the_studys_models(cast, monkeypatch, tagger_folder, classifier_folder):
    monkeypatch.setattr(working, "_HEARTBEAT_SECONDS", 3600)
    monkeypatch.setattr(tagger, "folder_in_use", lambda study: tagger_folder)
    monkeypatch.setattr(full, "folder_in_use", lambda study: classifier_folder)

    upload = submitting.submit_papers(cast.editor, [PAPER])
    working.work(jobs.SLOW)

    [row] = triage.report_on(cast.editor, upload.papers.get().pk).disagreements
    assert row.quoted == f"{CLEAR}\n{CONFUSING}"
