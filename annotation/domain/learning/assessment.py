"""Find the final labels that deserve a second look. `doubts` offers them to the experts."""

from annotation.domain.batches import in_batches
from annotation.domain.learning import snapshot, vectors
from annotation.domain.working import Run
from annotation.models.learning import Doubt
from modeling import active
from modeling.errors import TooFewLabelsError

FEWEST_PAPERS = 5


def assess(run: Run) -> str:
    # Mending only those held-out labels that a model dislikes would flatter its scores.
    rows = [row for row in snapshot.rows_of(run.study) if row.label and not row.held_out]
    if (papers := len({row.paper for row in rows})) < FEWEST_PAPERS:
        raise TooFewLabelsError(
            f"Checking labels takes final labels from {FEWEST_PAPERS} train papers, and the study "
            f"has them from {papers}."
        )
    run.report("Loading the encoder")
    known = vectors.cached(run.study)
    comments = {row.first for row in rows} | {row.second for row in rows}
    known |= vectors.encode(run, sorted(comments - known.keys()))

    run.report("Fitting without each paper")
    targets = [float(row.label == "c") for row in rows]
    found = active.doubts(
        snapshot.pool_of(rows, known), range(len(rows)), targets, start=vectors.features().starter
    )
    doubts = [
        Doubt(
            pair_id=rows[doubt.index].id,
            label=rows[doubt.index].label,
            chance=1 - abs(targets[doubt.index] - doubt.probability),
        )
        for doubt in found
    ]
    _replace(run, doubts)
    return f"Doubted {len(doubts):,} of {len(rows):,} final labels."


def _replace(run: Run, doubts: list[Doubt]) -> None:
    """Those that an expert has reviewed stay as they are, so that none is offered twice."""
    standing = {(doubt.pair_id, doubt.label) for doubt in doubts}
    offered = Doubt.objects.filter(pair__study=run.study, reviewed_by=None)
    lifted = [d.pk for d in offered if (d.pair_id, d.label) not in standing]
    for ids in in_batches(lifted, 500):
        with run.write():
            offered.filter(pk__in=ids).delete()
    for batch in in_batches(doubts, 500):
        with run.write():
            Doubt.objects.bulk_create(
                batch,
                update_conflicts=True,
                unique_fields=["pair", "label"],
                update_fields=["chance"],
            )
