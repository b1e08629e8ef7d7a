"""The worker's part: read uploads, and analyse the papers that wait, one short write for each."""

import functools
import logging
import time
from collections.abc import Callable

from django.db.models import F, QuerySet

from annotation.domain import jobs, working
from annotation.domain.learning import full, tagger
from annotation.domain.reports import revising, stored, uploading
from annotation.models import Study
from annotation.models.reports import ReportedPaper
from corpus import records
from modeling.errors import ModelError
from modeling.report import Report, detect

logger = logging.getLogger(__name__)

# After this long, the job goes to the back of the queue if another is waiting.
_TURN_SECONDS = 120
_Detect = Callable[[records.Paper], Report]


def analyse(run: working.Run) -> str:
    """Its messages hold no counts, since admins who are barred from a paper read them."""
    models = functools.cache(functools.partial(_load, run))
    began = time.monotonic()
    put_off = None
    while True:
        try:
            if not put_off:
                uploading.read_waiting(run)
        except working.PassingError as error:
            # The papers that are stored need not wait for the files that are out of reach.
            put_off = error
        # The newest upload first: someone is probably watching it.
        paper = _waiting(run.study).order_by(F("upload").desc(nulls_last=True), "id").first()
        if paper is None:
            if put_off:
                raise put_off
            return "The reports are up to date."
        _analyse_one(run, paper, models())
        if time.monotonic() - began > _TURN_SECONDS and _others_wait(run):
            jobs.request(run.study, "report", by=run.job.requested_by)
            return "Paused for another job. The next run goes on from here."


def _waiting(study: Study) -> QuerySet[ReportedPaper]:
    return ReportedPaper.objects.filter(venue__study=study, waiting=True)


def _others_wait(run: working.Run) -> bool:
    return working.ready(run.job.queue).exists()


def _load(run: working.Run) -> _Detect:
    run.report("Loading the models")
    from modeling.contradiction.classifier import load_classifier
    from modeling.tagging.tagger import load_tagger

    tagging = load_tagger(tagger.folder_in_use(run.study))
    judging = load_classifier(full.folder_in_use(run.study))
    return lambda paper: next(iter(detect([paper], tagger=tagging, classifier=judging)))


def _analyse_one(run: working.Run, paper: ReportedPaper, report_on: _Detect) -> None:
    run.report("Comparing the reviews")
    try:
        report = report_on(stored.paper_from(paper.arrived))
    except Exception as error:
        if isinstance(error, ModelError | OSError) or working.may_pass(error):
            raise
        # One odd paper must not keep the rest of its venue from their reports.
        logger.exception("Reported paper %s could not be analysed", paper.pk)
        report = None
    with run.write():
        row = ReportedPaper.objects.select_for_update(no_key=True).filter(pk=paper.pk).first()
        if row is None or row.arrived != paper.arrived:
            return
        if report is None:
            row.waiting, row.failed = False, True
            row.save(update_fields=["waiting", "failed"])
        else:
            revising.keep(row, report)
