"""Freezing, reading, downloading and comparing releases."""

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse
from django.urls import path
from django.utils.safestring import mark_safe
from markdown_it import MarkdownIt

from annotation.domain import access, exporting, jobs
from annotation.domain.releases import changes, freezing, shelf
from annotation.models import Member, Role
from annotation.web.pages import GET_POST, go_to, paginate, show, study_view
from annotation.web.refusals import shown_on

_CARD = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "link"])


class FreezeForm(forms.Form):
    name = forms.CharField(max_length=64, help_text="Such as v1.0. A name is used only once.")


@study_view(Role.ADMIN, methods=GET_POST)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    form = FreezeForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with shown_on(form):
            freezing.request(member, form.cleaned_data["name"])
            return go_to(request, member, "releases")
    under_way = shelf.under_way(member)
    return show(
        request,
        member,
        "data/releases.html",
        form=form,
        under_way=under_way,
        busy=any(job.unfinished for job in under_way),
        releases=shelf.listed(member).defer("card"),
        no_worker=jobs.SLOW in jobs.unattended_queues(),
        has_parquet="parquet" in exporting.installed_formats(),
    )


@study_view(Role.ADMIN)
def release(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    found = shelf.find(member, name)
    # The page has a title of its own, and a wide table scrolls by itself.
    card = _CARD.render(found.card.partition("\n")[2])
    for tag, wrapped in (
        ("<table>", '<div class="table" tabindex="0"><table>'),
        ("</table>", "</table></div>"),
        ("<pre>", '<pre tabindex="0">'),
    ):
        card = card.replace(tag, wrapped)
    return show(
        request,
        member,
        "data/release.html",
        release=found,
        card=mark_safe(card),
        barred=shelf.BARRED if shelf.is_barred(member, found) else "",
    )


@study_view(Role.ADMIN)
def download(request: HttpRequest, member: Member, name: str) -> FileResponse:
    file = shelf.download(member, name)
    return FileResponse(file, as_attachment=True, filename=f"{member.study.slug}-{name}.zip")


@study_view(Role.ADMIN)
def compare(request: HttpRequest, member: Member) -> HttpResponse:
    found = changes.between(member, request.GET.get("old", ""), request.GET.get("new", ""))
    page = paginate(request, found.pairs.select_related("paper", "first", "second"))
    access.reveal(member, page)
    return show(request, member, "data/changes.html", changes=found, page=page)


urlpatterns = [
    path("data/releases/", index, name="releases"),
    # No release's name starts with a dash.
    path("data/releases/-/changes/", compare, name="release-changes"),
    path("data/releases/<str:name>/", release, name="release"),
    path("data/releases/<str:name>/download/", download, name="download-release"),
]
