"""A report is a prediction, so whoever has seen one must not label its paper as if blind."""

from collections.abc import Iterable, Sequence

from django.db.models import Exists, OuterRef, Q

from annotation.domain import access
from annotation.domain.batches import in_batches, short_write
from annotation.domain.reports import stored
from annotation.models import Member, Pair, Reveal, Study
from annotation.models.reports import Disagreement, ReportedPaper, Sighting

_BATCH = 500


def note_seen(
    member: Member, papers: Sequence[ReportedPaper], rows: Iterable[Disagreement]
) -> None:
    """Call before showing anything of these papers' reports. `rows` are their disagreements."""
    keys = {key for p in papers if p.analysed_at for key in (p.key, p.study_key) if key}
    labels = member.is_annotator or member.is_expert
    if labels:
        # The study may hold the same reviews under another id.
        quoted = {stored.finding_key(f) for row in rows for f in row.findings}
        for batch in in_batches(quoted, 10 * _BATCH):
            keys.update(
                member.study.pairs.filter(key__in=batch).values_list("paper__key", flat=True)
            )
    new = keys - set(member.sightings.filter(key__in=keys).values_list("key", flat=True))
    sightings = [Sighting(member=member, key=key) for key in new]
    Sighting.objects.bulk_create(sightings, ignore_conflicts=True)
    if labels:
        _reveal(member)


def note_copied(paper: ReportedPaper, study_key: str) -> None:
    """Whoever has seen the report has seen it on the study's copy too, whatever its id."""
    seen = Sighting.objects.filter(member__study=paper.venue.study_id, key=paper.key)
    copies = [Sighting(member_id=row.member_id, key=study_key) for row in seen]
    Sighting.objects.bulk_create(copies, ignore_conflicts=True)


def cover(study: Study, pairs: Sequence[Pair]) -> None:
    """Keep new pairs from those who have seen their papers' reports. Call it in their write."""
    labels = Q(member__is_annotator=True) | Q(member__is_expert=True)
    keys = {pair.paper.key for pair in pairs}
    for seen in Sighting.objects.filter(labels, member__study=study, key__in=keys):
        access.reveal(seen.member, (pair for pair in pairs if pair.paper.key == seen.key))


def catch_up() -> None:
    """Cover the roles given since a report was seen, and pairs that no import or tagging made."""
    labels = Q(is_annotator=True) | Q(is_expert=True)
    has_seen = Exists(Sighting.objects.filter(member=OuterRef("pk")))
    for member in Member.objects.filter(labels, has_seen, active=True):
        _reveal(member)


def _reveal(member: Member) -> None:
    """Every pair of the paper, since not being flagged is a prediction too."""
    papers = member.study.papers.filter(key__in=member.sightings.values("key"))
    known = Reveal.objects.filter(member=member, pair=OuterRef("pk"))
    pairs = Pair.objects.filter(~Exists(known), paper__in=papers).only("pk")
    for batch in in_batches(list(pairs), _BATCH):
        with short_write():
            access.reveal(member, batch)
