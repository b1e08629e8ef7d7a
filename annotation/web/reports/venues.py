"""Venues: deleting them, and what an admin lets the study take from them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain.learning import schedule
from annotation.domain.reports import deleting, opting_in, teaching, triage, visibility
from annotation.models import Job, Member, Role
from annotation.web.pages import GET_POST, POST, go_to, show, study_view


@study_view(*visibility.ROLES)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    papers = visibility.papers_for(member)
    rows = [
        {
            "venue": venue,
            "papers": papers.filter(venue=venue).count(),
            "disputed": triage.disputed(member, venue.pk)[0],
            "may_delete": member.is_admin or deleting.has_added_to(member, venue),
            "job": opting_in.latest_job(venue) if member.is_admin else None,
        }
        for venue in visibility.venues_for(member)
    ]
    return show(
        request,
        member,
        "reports/venues.html",
        rows=rows,
        is_copying=any(isinstance(r["job"], Job) and r["job"].unfinished for r in rows),
        has_consent=teaching.has_consent(member.study),
        verdicts=sum(1 for _ in teaching.labels_on(papers)),
        lessons=len(teaching.lessons(member.study)) if member.is_admin else 0,
        can_compare=schedule.can_compare_classifiers(member.study),
    )


@study_view(*visibility.ROLES, methods=GET_POST)
def delete(request: HttpRequest, member: Member, venue_id: int) -> HttpResponse:
    venue = visibility.find_venue(member, venue_id)
    if request.method == "POST":
        deleting.delete_venue(member, venue_id)
        done = "is deleted" if member.is_admin else "no longer holds anything that you added"
        messages.success(request, f"{venue.name} {done}.")
        return go_to(request, member, "venues")
    return show(request, member, "reports/delete.html", venue=venue)


@study_view(Role.ADMIN, methods=GET_POST)
def opt_in(request: HttpRequest, admin: Member, venue_id: int) -> HttpResponse:
    if request.method == "POST":
        opting_in.opt_in(admin, venue_id)
        return go_to(request, admin, "venues")
    venue, has_consent = visibility.find_venue(admin, venue_id), teaching.has_consent(admin.study)
    return show(request, admin, "reports/opt_in.html", venue=venue, has_consent=has_consent)


@study_view(Role.ADMIN, methods=POST)
def consent(request: HttpRequest, admin: Member) -> HttpResponse:
    teaching.set_consent(admin, given=request.POST.get("given") == "yes")
    return go_to(request, admin, "venues")


urlpatterns = [
    path("reports/venues/", index, name="venues"),
    path("reports/venues/consent/", consent, name="training-consent"),
    path("reports/venues/<int:venue_id>/delete/", delete, name="delete-venue"),
    path("reports/venues/<int:venue_id>/opt-in/", opt_in, name="opt-in"),
]
