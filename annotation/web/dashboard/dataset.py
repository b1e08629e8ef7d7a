"""What the dataset holds: the paper's Table 1 and Figure 2, for this study."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import progress
from annotation.models import Member, Role
from annotation.models.pairs import ASPECT_NAMES
from annotation.web.charts import Chart, Series, bar_chart
from annotation.web.pages import show, study_view


@study_view(Role.ADMIN, Role.EXPERT)
def dataset(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    measured, severities = progress.measure(study), progress.by_severity(study)
    severity = Series("C pairs", list(severities), list(severities.values()))
    return show(
        request,
        member,
        "dashboard/dataset.html",
        progress=measured,
        aspects=[(key, name, measured.by_aspect[name]) for key, name in ASPECT_NAMES.items()],
        venues=_venues(progress.by_venue(study)),
        by_aspect=_final_labels("Aspect", measured.by_aspect),
        by_provenance=_final_labels("Provenance", progress.by_provenance(study)),
        by_severity=bar_chart("C by severity", [severity], x_label="Severity", y_label="Pairs"),
    )


def _venues(venues: list[progress.Venue]) -> Chart:
    names = [venue.name or "(no venue)" for venue in venues]
    series = [
        Series("Papers", names, [venue.papers for venue in venues]),
        Series("Reviews", names, [venue.reviews for venue in venues]),
        Series("Review pairs", names, [venue.review_pairs for venue in venues]),
        Series("Marked automatically", names, [venue.automatic for venue in venues]),
    ]
    return bar_chart("Papers and reviews by venue", series, x_label="Venue", y_label="Count")


def _final_labels(kind: str, counts: dict[str, progress.Counts]) -> Chart:
    series = [
        Series("C", list(counts), [one.c for one in counts.values()]),
        Series("N", list(counts), [one.n for one in counts.values()]),
    ]
    return bar_chart(f"C and N by {kind.lower()}", series, x_label=kind, y_label="Pairs")


urlpatterns = [path("dashboard/dataset/", dataset, name="dataset")]
