"""Editors' verdicts as labels for the full classifier, for as long as an admin consents."""

from collections.abc import Iterator
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

from annotation.domain import access, audit
from annotation.domain.batches import in_batches
from annotation.domain.reports import stored
from annotation.models import Member, Pair, Provenance, Role, Study
from annotation.models.reports import Disagreement, ReportedPaper, TrainingConsent
from corpus import records
from corpus.pairing import content_key
from corpus.splits import TRAIN, split_of

_LABELS = {Disagreement.Verdict.CONFIRMED.value: "c", Disagreement.Verdict.DISMISSED.value: "n"}


def has_consent(study: Study) -> bool:
    return TrainingConsent.objects.filter(study=study).exists()


@transaction.atomic
def set_consent(admin: Member, *, given: bool) -> None:
    """It covers earlier verdicts too. Withdrawing it does not undo a training that has run."""
    access.require(admin, Role.ADMIN)
    if given:
        _, changed = TrainingConsent.objects.get_or_create(
            study=admin.study, defaults={"given_by": admin}
        )
    else:
        changed = bool(TrainingConsent.objects.filter(study=admin.study).delete()[0])
    if changed:
        audit.record(admin, "changed a setting", f"training on editors' labels: {given}")


def labels_on(papers: QuerySet[ReportedPaper]) -> Iterator[records.Pair]:
    """One label for each verdict, on the two comments that the editor had before them.

    It has no severity, since that was the model's and not the editor's.
    """
    judged = Disagreement.objects.filter(paper__in=papers).exclude(verdict="").order_by("id")
    for key, study_key, finding, verdict in judged.values_list(
        "paper__key", "paper__study_key", "judged", "verdict"
    ):
        pair = stored.pair_from(finding, paper_id=study_key or key, label=_LABELS[verdict])
        yield replace(pair, extra={"provenance": Provenance.EDITOR.value})


def lessons(study: Study) -> list[records.Pair]:
    """The labels that training adds to the study's own. Without consent there are none."""
    if not has_consent(study):
        return []
    found = labels_on(ReportedPaper.objects.filter(venue__study=study))
    pairs = {content_key(pair): pair for pair in found if split_of(pair.paper_id) == TRAIN}
    # The study's own ruling outranks an editor's, and it may hold a pair out under another id.
    known = study.pairs.exclude(state__in=[Pair.State.OPEN, Pair.State.CONFLICT], held_out=False)
    for batch in in_batches(list(pairs), 5000):
        for key in known.filter(key__in=batch).values_list("key", flat=True):
            pairs.pop(key, None)
    return list(pairs.values())
