"""One paper's report: the grid, the findings, and the reviews side by side."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from annotation.domain.reports import (
    assigning,
    changes,
    deleting,
    marking,
    progress,
    stored,
    teaching,
    triage,
    visibility,
)
from annotation.models import Member
from annotation.models.pairs import ASPECT_NAMES
from annotation.web import errors
from annotation.web.pages import GET_POST, POST, go_to, show, study_view
from annotation.web.reports.findings import Shown
from annotation.web.reports.triage import FilterForm
from modeling.report import ADVICE, Report, passages


@study_view(*visibility.ROLES)
def report(request: HttpRequest, member: Member, paper_id: int) -> HttpResponse:
    found = triage.report_on(member, paper_id)
    paper = found.paper
    changed = Counter(row.change for row in (*found.disagreements, *found.gone) if row.change)
    return show(
        request,
        member,
        "reports/paper.html",
        advice=ADVICE,
        paper=paper,
        then=triage.following(member, paper_id, FilterForm(request, member).filters()) or 0,
        report=found.report,
        findings=[Shown.of(row) for row in found.disagreements],
        gone=[Shown.of(row) for row in found.gone],
        aspects=ASPECT_NAMES.values(),
        reviews=_reviews(found, found.report) if found.report else [],
        changes=changes.of(paper),
        changed_findings=list(changed.items()),
        progress=progress.measure(member) if paper.waiting else None,
        may_delete=deleting.may_delete(member, paper),
        has_consent=teaching.has_consent(member.study),
    )


@study_view(*visibility.ROLES)
def following(request: HttpRequest, member: Member, paper_id: int) -> HttpResponse:
    """`then` is the paper that came next when this one was opened: marks have moved it since."""
    request.GET = query = request.GET.copy()  # type: ignore[assignment]
    then = query.pop("then", [""])[-1]
    if then.isdecimal() and visibility.papers_for(member).filter(pk=then[:18]).exists():
        found: int | None = int(then[:18])
    elif then == "0":
        found = None
    else:
        found = triage.following(member, paper_id, FilterForm(request, member).filters())
    if found:
        return go_to(request, member, "report", found, keep_query=True)
    messages.success(request, "That was the last paper in the table.")
    return go_to(request, member, "reports", keep_query=True)


@study_view(*visibility.ROLES, methods=POST)
def mark(request: HttpRequest, member: Member, finding_id: int) -> HttpResponse:
    given = request.POST
    row = marking.mark(
        member,
        finding_id,
        verdict=given.get("verdict"),
        stage=given.get("stage"),
        seen=given.get("seen", ""),
    )
    if errors.from_htmx(request):
        return show(request, member, "reports/marks.html", finding=Shown.of(row))
    page = go_to(request, member, "report", row.paper_id, keep_query=True)
    return redirect(f"{page['Location']}#finding-{row.number}")


@study_view(*visibility.ROLES, methods=GET_POST)
def delete(request: HttpRequest, member: Member, paper_id: int) -> HttpResponse:
    paper = visibility.find_paper(member, paper_id)
    if request.method == "POST":
        deleting.delete_paper(member, paper_id)
        messages.success(request, "The reviews and their report are deleted.")
        return go_to(request, member, "reports")
    return show(request, member, "reports/delete.html", paper=paper)


@study_view(*visibility.ROLES, methods=GET_POST)
def step_back(request: HttpRequest, member: Member, paper_id: int) -> HttpResponse:
    if request.method == "POST":
        assigning.step_back(member, paper_id, reason=request.POST.get("reason", ""))
        messages.success(request, "You will see no more of that paper.")
        return go_to(request, member, "reports")
    paper = visibility.find_paper(member, paper_id)
    return show(request, member, "members/step_back.html", paper=paper, back="reports")


def _reviews(found: triage.PaperReport, report: Report) -> list[dict[str, Any]]:
    """Each review's row of the grid, and its text cut at the quoted comments."""
    texts = [review["text"] for review in stored.reviews(found.paper.record)]
    return [
        {
            "outline": outline,
            "cells": [
                (outline.stance(aspect), report.finding_at(index, aspect))
                for aspect in ASPECT_NAMES
            ],
            "passages": list(passages(report, index, text)),
        }
        for index, (outline, text) in enumerate(zip(report.reviews, texts, strict=True))
    ]


urlpatterns = [
    path("reports/<int:paper_id>/", report, name="report"),
    path("reports/<int:paper_id>/next/", following, name="next-report"),
    path("reports/<int:paper_id>/delete/", delete, name="delete-report"),
    path("reports/<int:paper_id>/step-back/", step_back, name="step-back-report"),
    path("reports/findings/<int:finding_id>/", mark, name="mark-finding"),
]
