"""The gold pages: the supply, draws, the list of gold pairs, and promotion."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import path

from annotation.domain import access, stuck
from annotation.domain.errors import RuleError
from annotation.domain.gold import drawing, promoting, reconciling, supply
from annotation.models import Member, Role
from annotation.web.pages import GET_POST, POST, go_to, paginate, show, study_view
from annotation.web.stage import show_part, staged


class DrawForm(forms.Form):
    size = forms.IntegerField(label="Pairs to draw", min_value=1, max_value=drawing.LARGEST_DRAW)


@study_view(Role.ADMIN, Role.EXPERT)
def gold(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    stock = supply.measure(study)
    drawn = drawing.drawn(study)
    return show(
        request,
        member,
        "gold/overview.html",
        supply=stock,
        form=DrawForm(initial={"size": min(stock.to_draw or 100, drawing.LARGEST_DRAW)}),
        drawn=drawn.count(),
        stuck=stuck.with_cause(study, "drawn").count(),
        untouched=drawing.untouched(study).count(),
        to_label=drawing.to_label(member).count() if member.is_expert else 0,
        agreed=reconciling.agreed(member).count(),
        disputed=reconciling.disputed(member).count(),
        experts=reconciling.experts(study).count(),
        kappa=reconciling.expert_agreement(study),
    )


@study_view(Role.ADMIN, Role.EXPERT, methods=POST)
def draw(request: HttpRequest, member: Member) -> HttpResponse:
    form = DrawForm(request.POST)
    if not form.is_valid():
        raise RuleError(f"Give a whole number of pairs from 1 to {drawing.LARGEST_DRAW:,}.")
    count = drawing.draw(member, form.cleaned_data["size"])
    short = " No other paper is left to draw." if count < form.cleaned_data["size"] else ""
    messages.success(request, f"Drew {_pairs(count)}.{short}")
    return go_to(request, member, "gold")


@study_view(Role.ADMIN, Role.EXPERT, methods=POST)
def cancel(request: HttpRequest, member: Member) -> HttpResponse:
    messages.success(request, f"Returned {_pairs(drawing.cancel(member))} to the queue.")
    return go_to(request, member, "gold")


@study_view(Role.EXPERT, methods=POST)
def accept(request: HttpRequest, member: Member) -> HttpResponse:
    messages.success(request, f"Made gold of {_pairs(reconciling.accept_agreed(member))}.")
    return go_to(request, member, "gold")


@study_view(Role.ADMIN, Role.EXPERT)
def gold_pairs(request: HttpRequest, member: Member) -> HttpResponse:
    pairs = promoting.gold_pairs(member).select_related("paper", "first", "second")
    only_unexplained = "unexplained" in request.GET
    page = paginate(request, pairs.filter(promoting.unexplained()) if only_unexplained else pairs)
    access.reveal(member, page)
    return show(request, member, "gold/list.html", page=page, only_unexplained=only_unexplained)


@study_view(Role.ADMIN, Role.EXPERT, methods=GET_POST, work=True)
def promote(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    if request.method == "POST":
        explanation, label = (request.POST.get(name, "") for name in ("text", "label"))
        saved = promoting.promote(member, pair_id, explanation=explanation, label=label)
        messages.success(request, f"Saved as gold: {saved}.")
        return go_to(request, member, "gold-pairs", keep_query=True)
    pair, decision = promoting.open_pair(member, pair_id)
    return show_part(
        request, member, "Gold pair", "gold/promote.html", decision=decision, **staged(member, pair)
    )


@study_view(Role.ADMIN, Role.EXPERT, methods=POST)
def demote(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    pair = promoting.demote(member, pair_id)
    state = pair.get_state_display().lower()
    messages.success(request, f"That pair is no longer gold. It is now {state}.")
    return go_to(request, member, "gold-pairs", keep_query=True)


def _pairs(count: int) -> str:
    return f"{count:,} pair{pluralize(count)}"


urlpatterns = [
    path("gold/", gold, name="gold"),
    path("gold/draw/", draw, name="gold-draw"),
    path("gold/draw/cancel/", cancel, name="gold-cancel"),
    path("gold/accept/", accept, name="gold-accept"),
    path("gold/pairs/", gold_pairs, name="gold-pairs"),
    path("gold/pairs/<int:pair_id>/", promote, name="promote-to-gold"),
    path("gold/pairs/<int:pair_id>/remove/", demote, name="gold-remove"),
]
