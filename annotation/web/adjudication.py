"""The expert's pages."""

from django import forms
from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import access, adjudication
from annotation.domain.errors import NoWorkError
from annotation.models import Label, Member, Pair, Role
from annotation.models.pairs import ASPECT_NAMES
from annotation.web.forms import answer_from
from annotation.web.pages import GET_POST, POST, go_to, paginate, show, study_view
from annotation.web.stage import show_part, staged


class FilterForm(forms.Form):
    aspect = forms.ChoiceField(choices=[("", "Any"), *ASPECT_NAMES.items()], required=False)
    annotator = forms.ModelChoiceField(Member.objects.none(), empty_label="Any", required=False)
    cause = forms.ChoiceField(choices=[("", "Any"), *adjudication.CAUSES.items()], required=False)

    def __init__(self, request: HttpRequest, member: Member) -> None:
        super().__init__(request.GET)
        voters = member.study.members.filter(is_annotator=True) | member.study.members.filter(
            user=None
        )
        self.fields["annotator"].queryset = voters.order_by("name")  # type: ignore[attr-defined]

    def filters(self) -> adjudication.Filters:
        self.is_valid()
        chosen = self.cleaned_data
        annotator = chosen.get("annotator")
        return adjudication.Filters(
            chosen.get("aspect", ""), annotator and annotator.pk, chosen.get("cause", "")
        )


@study_view(Role.EXPERT)
def conflicts(request: HttpRequest, member: Member) -> HttpResponse:
    form = FilterForm(request, member)
    votes = Label.objects.votes().select_related("member").order_by("member__name")
    pairs = adjudication.waiting(member, form.filters()).select_related("paper", "first", "second")
    page = paginate(request, pairs.prefetch_related(Prefetch("labels", votes, to_attr="cast")))
    access.reveal(member, page)
    return show(request, member, "adjudication/list.html", form=form, page=page)


@study_view(Role.EXPERT, methods=POST)
def start(request: HttpRequest, member: Member) -> HttpResponse:
    return _move_on(request, member, after=None)


@study_view(Role.EXPERT, methods=GET_POST)
def decide(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    if request.method == "POST":
        decision = adjudication.decide(member, pair_id, answer_from(request))
        messages.success(request, f"Decided: {decision}.")
        return _move_on(request, member, after=decision.pair)
    pair = adjudication.claim(member, pair_id)
    return show_part(
        request,
        member,
        "Decide a pair",
        "adjudication/decide.html",
        votes=pair.labels.votes().select_related("member").order_by("member__name"),
        decisions=pair.decisions.select_related("member").order_by("id"),
        left=adjudication.waiting(member, FilterForm(request, member).filters()).count(),
        undoable=adjudication.latest_decision(member),
        **staged(member, pair),
    )


@study_view(Role.EXPERT, methods=POST)
def skip(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    return _move_on(request, member, after=access.find_pair(member, pair_id))


@study_view(Role.EXPERT, methods=POST)
def undo(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    adjudication.undo(member, pair_id)
    return go_to(request, member, "decide", pair_id, keep_query=True)


def _move_on(request: HttpRequest, member: Member, *, after: Pair | None) -> HttpResponse:
    try:
        pair = adjudication.claim_next(member, FilterForm(request, member).filters(), after=after)
    except NoWorkError as refusal:
        messages.warning(request, str(refusal))
        pair = None
    if pair is None:
        return go_to(request, member, "conflicts", keep_query=True)
    return go_to(request, member, "decide", pair.pk, keep_query=True)


urlpatterns = [
    path("adjudicate/", conflicts, name="conflicts"),
    path("adjudicate/next/", start, name="decide-next"),
    path("adjudicate/<int:pair_id>/", decide, name="decide"),
    path("adjudicate/<int:pair_id>/skip/", skip, name="decide-skip"),
    path("adjudicate/<int:pair_id>/undo/", undo, name="decide-undo"),
]
