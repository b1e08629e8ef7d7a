"""Pages that show one pair in the workspace, through templates that extend partials/stage.html."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from annotation.domain import guidelines, reading
from annotation.models import Member, Pair
from annotation.web.errors import from_htmx
from annotation.web.pages import show


def show_part(
    request: HttpRequest, member: Member, title: str, part: str, **context: Any
) -> HttpResponse:
    """The part alone for htmx to swap in, or else the page around it."""
    template = part if from_htmx(request) else "labelling/page.html"
    return show(request, member, template, title=title, part=part, **context)


def staged(member: Member, pair: Pair) -> dict[str, Any]:
    guidance = guidelines.for_aspect(guidelines.current(member.study).text, pair.aspect)
    return {"pair": pair, "sides": reading.sides(pair), "guidance": guidance}
