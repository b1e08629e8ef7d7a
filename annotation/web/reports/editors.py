"""Which papers each editor sees."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import bars
from annotation.domain.answers import REASON_LENGTH
from annotation.domain.reports import assigning, visibility
from annotation.models import Member, Role
from annotation.web.pages import GET_POST, POST, go_to, show, study_view
from annotation.web.refusals import shown_on

_NOT_HERE = "No paper here has the id {}. If that is no slip, the bar will hold when it arrives."


class IdsForm(forms.Form):
    ids = forms.CharField(
        required=False,
        label="Papers' ids",
        help_text="One on each line, as in a spreadsheet's column.",
        widget=forms.Textarea({"rows": 4, "spellcheck": "false"}),
    )

    def clean_ids(self) -> list[str]:
        return re.split(r"[\r\n\t]+", self.cleaned_data["ids"])


class ConflictsForm(IdsForm):
    reason = forms.CharField(required=False, max_length=REASON_LENGTH, label="Reason (optional)")


@study_view(Role.ADMIN)
def index(request: HttpRequest, admin: Member) -> HttpResponse:
    rows = [
        {
            "editor": editor,
            "is_limited": visibility.is_limited(editor),
            "assigned": assigning.assigned(admin, editor.pk).count(),
            "conflicts": len(bars.barred_ids(editor)),
        }
        for editor in assigning.editors(admin)
    ]
    return show(request, admin, "reports/editors.html", rows=rows)


@study_view(Role.ADMIN, methods=GET_POST)
def editor(request: HttpRequest, admin: Member, member_id: int) -> HttpResponse:
    person, assigned = assigning.find_editor(admin, member_id), assigning.assigned(admin, member_id)

    def sent(prefix: str) -> dict[str, Any]:
        is_sent = f"{prefix}-ids" in request.POST
        return {"data": request.POST if is_sent else None, "prefix": prefix}

    by_venue = []
    for venue in visibility.venues_for(admin):
        keys = list(assigned.filter(venue=venue).values_list("key", flat=True))
        form = IdsForm(**sent(f"venue{venue.pk}"), initial={"ids": "\n".join(keys)})
        by_venue.append((venue, len(keys), form))
        if form.is_valid():
            with shown_on(form):
                ids, _ = assigning.ids_in(admin, form.cleaned_data["ids"])
                assigning.assign(admin, member_id, venue.pk, ids)
                messages.success(request, f"The assignments in {venue.name} are saved.")
                return go_to(request, admin, "editor", member_id)
    barring = ConflictsForm(**sent("conflicts"))
    if barring.is_valid():
        with shown_on(barring):
            given = barring.cleaned_data
            ids, unknown = assigning.ids_in(admin, given["ids"], may_arrive=True)
            assigning.bar(admin, member_id, ids, reason=given["reason"])
            messages.success(request, f"{person.name} is barred from those papers.")
            if unknown:
                quoted = assigning.named([f"“{key}”" for key in unknown])
                messages.warning(request, _NOT_HERE.format(quoted))
            return go_to(request, admin, "editor", member_id)
    return show(
        request,
        admin,
        "reports/editor.html",
        person=person,
        is_limited=visibility.is_limited(person),
        by_venue=by_venue,
        conflicts=assigning.conflicts(admin, member_id),
        barring=barring,
    )


@study_view(Role.ADMIN, methods=POST)
def limit(request: HttpRequest, admin: Member, member_id: int) -> HttpResponse:
    assigning.set_limited(admin, member_id, limited=request.POST.get("limited") == "yes")
    return go_to(request, admin, "editor", member_id)


@study_view(Role.ADMIN, methods=POST)
def unbar(request: HttpRequest, admin: Member, member_id: int, bar_id: int) -> HttpResponse:
    assigning.unbar(admin, member_id, bar_id)
    messages.success(request, "The bar is lifted.")
    return go_to(request, admin, "editor", member_id)


urlpatterns = [
    path("reports/editors/", index, name="editors"),
    path("reports/editors/<int:member_id>/", editor, name="editor"),
    path("reports/editors/<int:member_id>/limit/", limit, name="limit-editor"),
    path("reports/editors/<int:member_id>/bars/<int:bar_id>/lift/", unbar, name="unbar-editor"),
]
