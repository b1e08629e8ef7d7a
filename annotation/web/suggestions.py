"""Flagging a tag and proposing a pair, and the experts' list of both."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import reading, retagging, suggestions
from annotation.domain.queue import leases
from annotation.models import Member, Review, Role
from annotation.models.pairs import ASPECT_NAMES, SENTIMENT_NAMES
from annotation.web.pages import GET_POST, POST, go_to, paginate, show, study_view
from annotation.web.refusals import shown_on


class FlagForm(forms.Form):
    side = forms.TypedChoiceField(choices=[(1, 1), (2, 2)], coerce=int)
    aspect = forms.ChoiceField(
        choices=[*ASPECT_NAMES.items(), ("", "None of the aspects")], required=False
    )
    opposite = forms.BooleanField(required=False)
    note = forms.CharField(required=False)


class ProposalForm(forms.Form):
    aspect = forms.ChoiceField(choices=ASPECT_NAMES)
    sentiment = forms.ChoiceField(choices=SENTIMENT_NAMES)
    note = forms.CharField(required=False)

    def add_sentences(self, name: str, review: Review) -> None:
        """A choice is a span, so that it cannot come to mean another sentence."""
        self.fields[name] = forms.TypedChoiceField(
            label=str(review),
            choices=[(f"{a}-{b}", review.text[a:b]) for a, b in retagging.sentences_of(review)],
            coerce=lambda span: tuple(map(int, span.split("-"))),
            widget=forms.RadioSelect,
        )


@study_view(Role.ANNOTATOR, methods=GET_POST, work=True)
def flag(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    pair = leases.find_lease(member, token).pair
    sides = reading.sides(pair)
    sent = request.POST if request.method == "POST" else None
    form = FlagForm(sent, initial={"aspect": pair.aspect})
    if form.is_valid():
        given = form.cleaned_data
        shown = sides[given["side"] - 1].sentiment
        with shown_on(form):
            suggestions.flag(
                member,
                token,
                side=given["side"],
                aspect=given["aspect"],
                sentiment=suggestions.OPPOSITE[shown] if given["opposite"] else shown,
                note=given["note"],
            )
            messages.success(request, "Flagged for an expert. Label the pair, or skip it.")
            return go_to(request, member, "label")
    return show(request, member, "suggestions/flag.html", form=form, pair=pair, sides=sides)


@study_view(Role.ANNOTATOR, methods=GET_POST, work=True)
def propose(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    pair = leases.find_lease(member, token).pair
    sent = request.POST if request.method == "POST" else None
    form = ProposalForm(sent, initial={"aspect": pair.aspect})
    reviews = dict(zip(("first", "second"), suggestions.reviews_of(pair), strict=False))
    for name, review in reviews.items():
        form.add_sentences(name, review)
    if form.is_valid():
        given = form.cleaned_data
        with shown_on(form):
            suggestions.propose(
                member,
                token,
                spans=[given[name] for name in reviews],
                aspect=given["aspect"],
                sentiment=given["sentiment"],
                note=given["note"],
            )
            messages.success(request, "Proposed to an expert.")
            return go_to(request, member, "label")
    picks = [form[name] for name in reviews]
    return show(request, member, "suggestions/propose.html", form=form, pair=pair, picks=picks)


@study_view(Role.ANNOTATOR)
def own(request: HttpRequest, member: Member) -> HttpResponse:
    page = paginate(request, suggestions.own(member))
    return show(request, member, "suggestions/own.html", page=page)


@study_view(Role.EXPERT, work=True)
def listed(request: HttpRequest, member: Member) -> HttpResponse:
    past = "decided" in request.GET
    page = paginate(request, (suggestions.decided if past else suggestions.waiting)(member), 10)
    return show(request, member, "suggestions/list.html", page=page, past=past)


@study_view(Role.EXPERT, methods=POST, work=True)
def confirm(request: HttpRequest, member: Member, suggestion_id: int) -> HttpResponse:
    outcome = suggestions.confirm(member, suggestion_id, reason=request.POST.get("reason", ""))
    messages.success(request, f"Confirmed. {outcome}")
    return go_to(request, member, "suggestions", keep_query=True)


@study_view(Role.EXPERT, methods=POST, work=True)
def reject(request: HttpRequest, member: Member, suggestion_id: int) -> HttpResponse:
    suggestions.reject(member, suggestion_id, reason=request.POST.get("reason", ""))
    messages.success(request, "Rejected.")
    return go_to(request, member, "suggestions", keep_query=True)


urlpatterns = [
    path("label/<uuid:token>/flag/", flag, name="flag"),
    path("label/<uuid:token>/propose/", propose, name="propose"),
    path("history/suggestions/", own, name="own-suggestions"),
    path("suggestions/", listed, name="suggestions"),
    path("suggestions/<int:suggestion_id>/confirm/", confirm, name="confirm-suggestion"),
    path("suggestions/<int:suggestion_id>/reject/", reject, name="reject-suggestion"),
]
