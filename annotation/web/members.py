"""The admin's pages for members and invitations."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse

from annotation.domain import bars, invitations, members, resets
from annotation.domain.errors import RuleError
from annotation.models import Member, Role
from annotation.web.pages import GET_POST, POST, go_to, paginate, show, study_view
from annotation.web.refusals import shown_on

_ROLES = [
    (Role.ANNOTATOR, "Annotator: labels pairs"),
    (Role.EXPERT, "Expert: decides conflicts, and makes gold"),
    (Role.EDITOR, "Editor: reads contradiction reports"),
    (Role.ADMIN, "Admin: runs the study"),
]


class RolesForm(forms.Form):
    roles = forms.MultipleChoiceField(
        choices=_ROLES,
        widget=forms.CheckboxSelectMultiple,
        initial=[Role.ANNOTATOR],
        error_messages={"required": "Choose at least one role."},
    )


class InvitationForm(RolesForm):
    note = forms.CharField(
        label="Whom it is for", required=False, max_length=200, help_text="Only admins see this."
    )
    days = forms.IntegerField(
        label="Days until it expires",
        initial=invitations.DEFAULT_DAYS,
        min_value=1,
        max_value=invitations.MOST_DAYS,
    )
    field_order = ("note", "roles", "days")

    def __init__(self, request: HttpRequest, admin: Member) -> None:
        sent = request.POST if request.method == "POST" else None
        super().__init__(sent, initial={"voter": request.GET.get("voter")})
        if voters := admin.study.members.filter(user=None).order_by("name"):
            self.fields["voter"] = forms.ModelChoiceField(
                voters,
                label="In the place of",
                empty_label="Nobody",
                required=False,
                help_text="The votes imported under this name become the invited person's.",
            )


class RateForm(forms.Form):
    rate = forms.DecimalField(label="Hourly rate", required=False, min_value=0, decimal_places=2)


@study_view(Role.ADMIN)
def everyone(request: HttpRequest, admin: Member) -> HttpResponse:
    page = paginate(request, members.listed(admin), 100)
    return show(request, admin, "members/list.html", page=page, pending=invitations.pending(admin))


@study_view(Role.ADMIN, methods=GET_POST)
def invite(request: HttpRequest, admin: Member) -> HttpResponse:
    form = InvitationForm(request, admin)
    if form.is_valid():
        with shown_on(form):
            given = form.cleaned_data
            voter = given.get("voter")
            token = invitations.invite(
                admin,
                given["roles"],
                note=given["note"],
                days=given["days"],
                voter_id=voter and voter.pk,
            )
            link = request.build_absolute_uri(reverse("join", args=[token]))
            invitation = invitations.find(token)
            return show(request, admin, "members/invited.html", link=link, invitation=invitation)
    return show(request, admin, "members/invite.html", form=form)


@study_view(Role.ADMIN, methods=POST)
def revoke(request: HttpRequest, admin: Member, invitation_id: int) -> HttpResponse:
    invitations.revoke(admin, invitation_id)
    messages.success(request, "The invitation is revoked.")
    return go_to(request, admin, "members")


@study_view(Role.ADMIN)
def one(request: HttpRequest, admin: Member, member_id: int) -> HttpResponse:
    person = members.find(admin, member_id)
    words = request.GET.get("paper", "").strip()
    return show(
        request,
        admin,
        "members/member.html",
        person=person,
        roles=RolesForm(initial={"roles": person.roles}),
        rate=RateForm(initial={"rate": person.hourly_rate}),
        obstacle=person.user and resets.obstacle(admin, person.user),
        bars=bars.listed(admin, member_id),
        words=words,
        page=paginate(request, bars.search(admin, member_id, words), 10) if words else None,
    )


@study_view(Role.ADMIN, methods=POST)
def set_roles(request: HttpRequest, admin: Member, member_id: int) -> HttpResponse:
    person = members.set_roles(admin, member_id, request.POST.getlist("roles"))
    return _back(request, admin, person, "The roles are saved.")


@study_view(Role.ADMIN, methods=POST)
def set_rate(request: HttpRequest, admin: Member, member_id: int) -> HttpResponse:
    form = RateForm(request.POST)
    if not form.is_valid():
        raise RuleError(f"Hourly rate: {form.errors['rate'][0]}")
    person = members.set_rate(admin, member_id, form.cleaned_data["rate"])
    return _back(request, admin, person, "The rate is saved. It holds for work from now on.")


@study_view(Role.ADMIN, methods=POST)
def set_active(request: HttpRequest, admin: Member, member_id: int, active: bool) -> HttpResponse:
    person = members.set_active(admin, member_id, active=active)
    outcome = "is active again" if active else "is deactivated. Their work is kept"
    return _back(request, admin, person, f"{person.name} {outcome}.")


@study_view(Role.ADMIN, methods=POST)
def set_site_admin(request: HttpRequest, admin: Member, member_id: int, on: bool) -> HttpResponse:
    person = members.set_site_admin(admin, member_id, site_admin=on)
    outcome = f"{person.name} is {'now' if on else 'no longer'} a site administrator."
    return _back(request, admin, person, outcome)


@study_view(Role.ADMIN, methods=POST)
def reset_link(request: HttpRequest, admin: Member, member_id: int) -> HttpResponse:
    link = request.build_absolute_uri(reverse("reset", args=[resets.new_link(admin, member_id)]))
    person = members.find(admin, member_id)
    return show(request, admin, "members/reset.html", link=link, person=person, hours=resets.HOURS)


def _back(request: HttpRequest, admin: Member, person: Member, outcome: str) -> HttpResponse:
    messages.success(request, outcome)
    if person == admin and not (person.active and person.is_admin):
        return redirect("home")
    return go_to(request, admin, "member", person.pk)


_ONE = "members/<int:member_id>/"

urlpatterns = [
    path("members/", everyone, name="members"),
    path("members/invite/", invite, name="invite"),
    path("members/invitations/<int:invitation_id>/revoke/", revoke, name="revoke-invitation"),
    path(_ONE, one, name="member"),
    path(f"{_ONE}roles/", set_roles, name="member-roles"),
    path(f"{_ONE}rate/", set_rate, name="member-rate"),
    path(f"{_ONE}deactivate/", set_active, {"active": False}, name="deactivate"),
    path(f"{_ONE}reactivate/", set_active, {"active": True}, name="reactivate"),
    path(f"{_ONE}appoint/", set_site_admin, {"on": True}, name="appoint-site-admin"),
    path(f"{_ONE}dismiss/", set_site_admin, {"on": False}, name="dismiss-site-admin"),
    path(f"{_ONE}reset/", reset_link, name="reset-link"),
]
