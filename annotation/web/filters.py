"""Template filters that every page has."""

import functools

from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from annotation.domain import hours, inbox
from annotation.domain.jobs import KINDS
from annotation.models import Job

register = template.Library()
register.filter(hours.clock)
register.filter(hours.today)
register.filter(inbox.unread_count)

# No raw HTML, and no images, which would call other hosts.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_render(text))


@register.filter
def percent(share: float | None, digits: int = 0) -> str:
    return "undefined" if share is None else f"{share:.{digits}%}"


@register.filter
def job_title(job: Job) -> str:
    return KINDS[job.kind].title


@functools.lru_cache(maxsize=64)
def _render(text: str) -> str:
    return str(_MARKDOWN.render(text))
