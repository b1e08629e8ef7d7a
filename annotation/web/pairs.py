"""The pair browser."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import adjudication, browsing, reading, stuck
from annotation.domain.confusion import Cell
from annotation.models import Member, Pair, Provenance, Role
from annotation.models.pairs import ASPECT_NAMES
from annotation.web.pages import POST, go_to, paginate, show, study_view
from corpus.records import LABELS
from corpus.splits import SPLITS

_CELLS = [(f"{row}-{column}", "") for row in LABELS for column in LABELS]
_SPLITS = [(split, split.capitalize()) for split in SPLITS]
_STATES = [(state, name.split(",")[0]) for state, name in Pair.State.choices]


def _choice(choices: Iterable[tuple[Any, Any]] = (), *, hidden: bool = False) -> forms.ChoiceField:
    widget = forms.HiddenInput if hidden else forms.Select
    return forms.ChoiceField(choices=[("", "Any"), *choices], required=False, widget=widget)


class SearchForm(forms.Form):
    text = forms.CharField(label="Words in the comments", max_length=200, required=False)
    paper = forms.CharField(label="Paper's title or id", required=False)
    aspect = _choice(ASPECT_NAMES.items())
    split = _choice([*_SPLITS, (browsing.RANDOM_SLICE, "The random slice")])
    annotator = _choice()
    state = _choice(_STATES)
    label = _choice([("c", "C"), ("n", "N")])
    provenance = _choice(Provenance.choices)
    gold = _choice([("yes", "Gold"), ("no", "Not gold")])
    show_labels = forms.BooleanField(required=False)

    # Set by the dashboard's links.
    cell = _choice(_CELLS, hidden=True)
    gold_cell = _choice(_CELLS, hidden=True)
    first = _choice(hidden=True)
    second = _choice(hidden=True)
    stuck = _choice(stuck.CAUSES.items(), hidden=True)

    def __init__(self, request: HttpRequest, member: Member) -> None:
        super().__init__(request.GET)
        self.names = dict(member.study.members.order_by("name").values_list("pk", "name"))
        self.fields["annotator"] = _choice(self.names.items())
        for name in ("first", "second"):
            self.fields[name] = _choice(self.names.items(), hidden=True)

    def filters(self) -> browsing.Filters:
        chosen = self.cleaned_data
        plain = ("text", "paper", "aspect", "state", "label", "provenance", "split", "stuck")
        cell = None
        if labels := chosen["gold_cell"] or chosen["cell"]:
            row, column = labels.split("-")
            first, second = self._member("first"), self._member("second")
            cell = Cell(row, column, first, second, gold=bool(chosen["gold_cell"]))
        return browsing.Filters(
            **{name: chosen[name] for name in plain},
            annotator=self._member("annotator"),
            gold={"yes": True, "no": False}.get(chosen["gold"]),
            cell=cell,
        )

    def describe(self, cell: Cell) -> str:
        first = self.names.get(cell.first or 0, "someone")
        second = "gold" if cell.gold else self.names.get(cell.second or 0, "someone else")
        return (
            f"Only pairs where {first} said {cell.row.upper()} and {second} {cell.column.upper()}"
        )

    def _member(self, field: str) -> int | None:
        return int(self.cleaned_data[field]) if self.cleaned_data[field] else None


@study_view(Role.ADMIN, Role.EXPERT)
def pairs(request: HttpRequest, member: Member) -> HttpResponse:
    form = SearchForm(request, member)
    if not form.is_valid():
        return show(request, member, "pairs/list.html", form=form, status=400)
    filters = form.filters()
    found = browsing.search(member, filters).prefetch_related("paper", "first", "second")
    page = paginate(request, found)
    labelled = filters.telling or form.cleaned_data["show_labels"]
    if labelled:
        browsing.with_labels(member, list(page))
    narrowed = form.describe(filters.cell) if filters.cell else stuck.CAUSES.get(filters.stuck)
    return show(
        request,
        member,
        "pairs/list.html",
        form=form,
        page=page,
        labelled=labelled,
        narrowed=narrowed,
    )


@study_view(Role.ADMIN, Role.EXPERT)
def pair(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    dossier = browsing.open_pair(member, pair_id)
    pair = dossier.pair
    sides = list(zip(reading.sides(pair), (pair.first, pair.second), strict=True))
    return show(request, member, "pairs/pair.html", dossier=dossier, pair=pair, sides=sides)


@study_view(Role.ADMIN, Role.EXPERT, methods=POST)
def reopen(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    adjudication.reopen(member, pair_id, reason=request.POST.get("reason", ""))
    messages.success(request, "Reopened. The pair now waits for an expert.")
    return go_to(request, member, "pair", pair_id)


urlpatterns = [
    path("pairs/", pairs, name="pairs"),
    path("pairs/<int:pair_id>/", pair, name="pair"),
    path("pairs/<int:pair_id>/reopen/", reopen, name="pair-reopen"),
]
