"""How far annotators agree with each other, and with gold."""

import math
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.http import urlencode

from annotation.domain.browsing import RANDOM_SLICE
from annotation.domain.gold_agreement import GoldAnswers, Marks
from annotation.domain.reliability import Ballots, Figures, Slice, Trend
from annotation.models import Member, Role
from annotation.models.pairs import ASPECT_NAMES
from annotation.web.charts import Chart, Series, line_chart
from annotation.web.dashboard import tables
from annotation.web.pages import show, study_view
from modeling.agreement import Estimate

Names = dict[int, str]


class SliceForm(forms.Form):
    split = forms.ChoiceField(
        label="Pairs", choices=[("", "All"), (RANDOM_SLICE, "The random slice")], required=False
    )
    con = forms.ChoiceField(
        label="CON", choices=[("", "As a class"), ("without", "Left out")], required=False
    )
    aspect = forms.ChoiceField(choices=[("", "Any"), *ASPECT_NAMES.items()], required=False)

    def chosen(self) -> dict[str, str]:
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


@study_view(Role.ADMIN, Role.EXPERT)
def agreement(request: HttpRequest, member: Member) -> HttpResponse:
    form = SliceForm(request.GET)
    query = form.chosen()
    chosen = Slice("split" in query, "con" in query, query.get("aspect", ""))
    names = dict(member.study.members.values_list("pk", "name"))
    ids = {str(pk): pk for pk in names}
    first, second, person = (ids.get(request.GET.get(x, "")) for x in ("first", "second", "person"))
    couple = (first, second) if first and second and first != second else None
    who = [names[pk] for pk in couple] if couple else ["One annotator", "Another"]
    title = " and ".join(who) if couple else "Everyone"
    of_pairs = {name: value for name, value in query.items() if name != "con"}

    ballots, gold = Ballots(member), GoldAnswers(member, chosen)
    in_view = query | ({"first": first, "second": second} if couple else {})
    aspects = [
        (ASPECT_NAMES[aspect], _link(in_view, aspect=aspect), _columns(figures))
        for aspect, figures in ballots.by_aspect(chosen, couple).items()
    ]
    matrix, couples = _couples(ballots.kappas(chosen), names, query)
    return show(
        request,
        member,
        "dashboard/agreement.html",
        form=form,
        couple=couple,
        title=title,
        figures=ballots.figures(chosen, couple),
        aspects=tables.table(aspects),
        trend=_trend_chart(ballots.trend(chosen, couple)),
        confusion=tables.grid(ballots.confusion(chosen, couple), who[0], who[1], **of_pairs),
        gold=_gold_table(gold, names, in_view),
        gold_confusion=tables.grid(
            gold.confusion(person), names[person] if person else "Anyone", "Gold", **of_pairs
        ),
        barred=member.bars.exists(),
        matrix=matrix,
        couples=couples,
    )


def _couples(
    kappas: dict[tuple[int, int], Estimate], names: Names, query: dict[str, str]
) -> tuple[tables.Matrix, tables.Table]:
    """The kappa matrix, and the same couples as a list with the lowest kappa first."""
    people = sorted({pk for couple in kappas for pk in couple}, key=names.__getitem__)
    squares, listed = {}, []
    for couple, kappa in kappas.items():
        first, second = sorted(couple, key=names.__getitem__)
        both, url = f"{names[first]} and {names[second]}", _link(query, first=first, second=second)
        squares[first, second] = squares[second, first] = tables.square(both, url, kappa)
        listed.append((both, url, [kappa]))
    listed.sort(key=lambda row: math.inf if row[2][0].value is None else row[2][0].value)
    rows = [(names[one], [squares.get((one, other)) for other in people]) for one in people]
    matrix = tables.Matrix([names[pk] for pk in people], rows)
    return matrix, tables.table(listed)


def _gold_table(gold: GoldAnswers, names: Names, query: dict[str, Any]) -> tables.Table | None:
    def columns(marks: Marks) -> list[Estimate]:
        return [marks.kappa, marks.raw, marks.on_c]

    people = sorted(gold.by_member().items(), key=lambda item: names[item[0]])
    if not people:
        return None
    rows = [(names[pk], f"{_link(query, person=pk)}#gold", columns(marks)) for pk, marks in people]
    return tables.table([("Everyone", f"{_link(query)}#gold", columns(gold.overall())), *rows])


def _trend_chart(trend: Trend) -> Chart | None:
    if not trend.kappas:
        return None
    kappas = trend.kappas.values()
    series = Series(
        "Kappa",
        list(trend.kappas),
        [kappa.value for kappa in kappas],
        low=[kappa.low for kappa in kappas],
        high=[kappa.high for kappa in kappas],
        notes=[f"n = {kappa.n:,}. {kappa.reason}".rstrip() for kappa in kappas],
    )
    period = "Day" if trend.days == 1 else f"First of {trend.days} days"
    return line_chart(
        "Kappa over time", [series], x_label=f"{period} (UTC)", y_label="Kappa", y_range=(0.0, 1.0)
    )


def _columns(figures: Figures) -> list[Estimate]:
    return [figures.kappa, figures.alpha, figures.raw, figures.on_c]


def _link(query: dict[str, Any], **more: str | int) -> str:
    return f"?{urlencode(query | more)}"


urlpatterns = [path("dashboard/agreement/", agreement, name="agreement")]
