"""A past for the demo's invented votes, so that the dashboard has a pace and a trend to show."""

from datetime import timedelta

from django.utils import timezone

from annotation.models import Label, Study

_DAYS = 4


def add_to_demo(study: Study) -> None:
    """Present the imported votes as labelled here, a few papers on each of the last days."""
    votes = study.labels.filter(source=Label.Source.IMPORTED)
    papers = list(votes.order_by("pair__paper").values_list("pair__paper", flat=True).distinct())
    for number, paper in enumerate(papers):
        ago = timedelta(days=_DAYS - 1 - number * _DAYS // len(papers))
        votes.filter(pair__paper=paper).update(
            source=Label.Source.QUEUE, created_at=timezone.now() - ago, seconds=40 + number
        )
