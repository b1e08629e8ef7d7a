"""Reports for the demo's editor, as `detect` once wrote them, so that none waits for a model."""

import json

from django.conf import settings

from annotation.domain.reports import revising, submitting
from annotation.models import Study
from annotation.models.reports import ReportUpload
from corpus.reading import read_papers
from modeling.report import Report


def add_to_demo(study: Study) -> None:
    folder = settings.FIXTURES_FOLDER / "demo"
    papers = list(read_papers([folder / "papers.jsonl"]))
    editor = study.members.get(name="editor")
    venue = submitting.venue_named(editor, "Invented papers")
    upload = venue.uploads.create(member=editor, state=ReportUpload.State.READ, has_files=False)
    submitting.store(upload, papers)
    for line in (folder / "reports.jsonl").read_text("utf-8").splitlines():
        report = Report.from_json(json.loads(line))
        revising.keep(venue.papers.get(key=report.id), report)
