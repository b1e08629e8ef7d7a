"""The models page's results: when to stop, the learning curve, scores and calibration."""

from dataclasses import dataclass
from typing import Any

from annotation.domain.learning import choosing, overview
from annotation.models import Member, TrainedModel
from annotation.models.learning import Outlook
from annotation.web.charts import Chart, Series, line_chart

_Kind = TrainedModel.Kind


@dataclass(frozen=True)
class _Scored:
    name: str
    papers: str
    scores: dict[str, Any]
    note: str = ""


def context(member: Member) -> dict[str, Any]:
    latest = overview.outlook(member)
    scored = _scored(member, latest)
    return {
        "with_results": True,
        "outlook": latest,
        "prospect": overview.prospect(latest) if latest else None,
        "enough": overview.ENOUGH,
        "curve": _curve(member),
        "calibration": _calibration(latest) if latest and latest.calibration else None,
        "classifiers": [row for row in scored if "pairs" in row.scores],
        "taggers": [row for row in scored if "reviews" in row.scores],
    }


def stamp(member: Member) -> str:
    """Changes whenever the results may have."""
    study, latest = member.study, overview.outlook(member)
    in_use = study.trained_models.filter(in_use=True).order_by("id").values_list("pk", flat=True)
    counts = (study.trained_models.exclude(kind=_Kind.FAST).count(), study.measurements.count())
    return "-".join(map(str, (latest.updated_at.timestamp() if latest else 0, *in_use, *counts)))


def _scored(member: Member, latest: Outlook | None) -> list[_Scored]:
    both = "Validation and test"
    rows = [_Scored("Fast learner in use", both, latest.scores)] if latest else []
    for kind in (_Kind.FULL, _Kind.TAGGER):
        if model := choosing.in_use(member.study, kind):
            note = "These papers also chose it and its threshold."
            rows.append(_Scored(f"{model}, in use", "Validation", model.scores, note))
            rows.append(_Scored(f"{model}, in use", "Test", model.test_scores))
    return rows + [
        _Scored(one.name, both, one.scores, f"Measured on {one.created_at:%-d %b %Y}. {one.note}")
        for one in overview.measurements(member)
    ]


def _curve(member: Member) -> Chart | None:
    series = []
    for kind in (_Kind.FAST, _Kind.FULL):
        if models := overview.curve(member, kind):
            scores = [model.scores["average_precision"] for model in models]
            y, low, high = ([score[part] for score in scores] for part in ("value", "low", "high"))
            series.append(
                Series(str(kind.label), [model.trained_on for model in models], y, low, high)
            )
    if not series:
        return None
    return line_chart(
        "Learning curve, on the validation papers",
        series,
        x_label="Pairs learnt from",
        y_label="Average precision",
        y_format=".0%",
        x_range=(0, 10),
        y_range=(0, 1),
    )


def _calibration(latest: Outlook) -> Chart:
    predicted, observed = (
        [b[part] for b in latest.calibration] for part in ("predicted", "observed")
    )
    sizes = [f"n = {one['n']:,}" for one in latest.calibration]
    return line_chart(
        "Calibration, on the random slice",
        [
            Series("Fast learner", predicted, observed, notes=sizes),
            Series("Perfect", [0, 1], [0, 1], reference=True),
        ],
        x_label="Predicted probability",
        y_label="Share labelled C",
        x_format=".0%",
        y_format=".0%",
    )
