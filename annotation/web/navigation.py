"""A study's main pages, in the order that the top bar shows them."""

from dataclasses import dataclass

from django.urls import reverse

from annotation.models import Member, Role

_PAGES = (
    ("Label", "label", {Role.ANNOTATOR}),
    ("History", "history", {Role.ANNOTATOR}),
    ("Adjudicate", "conflicts", {Role.EXPERT}),
    ("Dashboard", "dashboard", {Role.ADMIN, Role.EXPERT}),
    ("Models", "models", {Role.ADMIN}),
    ("Data", "data", {Role.ADMIN}),
    ("Guidelines", "guidelines", set(Role)),
)


@dataclass(frozen=True)
class Link:
    title: str
    url: str
    current: bool


def links(member: Member, path: str = "") -> list[Link]:
    roles = set(member.roles)
    urls = {
        title: reverse(route, args=[member.study.slug])
        for title, route, allowed in _PAGES
        if roles & allowed
    }
    return [Link(title, url, path.startswith(url)) for title, url in urls.items()]
