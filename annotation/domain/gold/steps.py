"""The flowchart for gold labelling and training, which hand out pairs without leases."""

from django.db.models import QuerySet

from annotation.domain.queue.serving import DECISION, PAPER, REVIEWS
from annotation.models import Pair


def first_step(pair: Pair, answered: QuerySet[Pair]) -> int:
    """Where the reading starts, for someone who has already answered those pairs."""
    read = set(answered.filter(paper=pair.paper_id).values_list("review_pair", flat=True))
    if not read and (pair.paper.title or pair.paper.abstract):
        return PAPER
    return REVIEWS if pair.review_pair_id and pair.review_pair_id not in read else DECISION
