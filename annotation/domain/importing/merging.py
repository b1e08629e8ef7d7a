"""Merging what arrived into a study. Nothing here refuses, deletes or moves a label."""

from collections.abc import Mapping

from django.db import transaction

from annotation.domain import access
from annotation.domain.importing import pairing, reviews, verdicts
from annotation.domain.importing.draft import Draft
from annotation.domain.importing.staging import Arrivals
from annotation.models import Paper, Study

ADDED = ("papers", "reviews", "revised reviews", "review pairs", "pairs", "votes", "final labels")
KEPT = "kept"


def merged(
    study: Study, arrivals: Mapping[str, Arrivals], *, gold: bool, unseen: bool = False
) -> Draft:
    """An unsaved draft, which counts what was `ADDED`, and the labels `KEPT` against the file's."""
    draft = Draft(study, arrivals, unseen=unseen)
    for key, arrived in arrivals.items():
        paper = draft.papers[key]
        for record in arrived.papers:
            reviews.merge_paper(draft, paper, record)
        if arrived.papers:
            pairing.pair_from_tags(draft, paper)
        reviews.describe_from_rows(draft, paper, arrived.rows)
        found = pairing.pair_from_rows(draft, paper, arrived.rows)
        # Votes first, so that a final label which follows from them adds nothing.
        for row, pair in sorted(found, key=lambda each: not each[0].annotator):
            verdicts.merge_verdict(draft, pair, row, gold=gold)
        pairing.mark_automatic(draft, paper)
    return draft


@transaction.atomic
def refresh_pairs(study: Study, papers: list[Paper]) -> int:
    """Bring pairs up to date after their reviews' tags were changed. Return how many are new."""
    study = access.lock_study(study)
    draft = Draft(study, [paper.key for paper in papers])
    for paper in draft.papers.values():
        pairing.pair_from_tags(draft, paper)
        pairing.mark_automatic(draft, paper)
    draft.save()
    return draft.counts["pairs"]


def changed_anything(counts: Mapping[str, int]) -> bool:
    return any(counts.get(name) for name in ADDED)


def counted(count: int, plural: str) -> str:
    return f"{count:,} {plural[:-1] if count == 1 else plural}"


def describe(counts: Mapping[str, int]) -> str:
    """What an import did, in a sentence or two."""
    added = [counted(count, name) for name in ADDED if (count := counts.get(name))]
    text = f"Added {', '.join(added)}." if added else "Added nothing new."
    if kept := counts.get(KEPT):
        text += f" Left out {kept:,} that differ from labels or decisions made in the study."
    if retitled := counts.get("retitled"):
        text += (
            f" Changed the title of {counted(retitled, 'papers')}: "
            "check that no two papers share an id."
        )
    return text
