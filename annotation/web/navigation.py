"""A study's main pages: sections in the top bar, and the tabs within a section."""

from dataclasses import dataclass

from django.urls import reverse

from annotation.models import Member, Role

_ANNOTATOR, _EXPERT, _EDITOR, _ADMIN = ({role} for role in Role)

_SECTIONS = {
    "Label": [("Label", "label", _ANNOTATOR)],
    "Adjudicate": [
        ("Conflicts", "conflicts", _EXPERT),
        ("Questions", "questions", _EXPERT),
        ("Suggestions", "suggestions", _EXPERT),
        ("Second looks", "doubts", _EXPERT),
    ],
    "Dashboard": [
        ("Overview", "dashboard", _ADMIN | _EXPERT),
        ("Agreement", "agreement", _ADMIN | _EXPERT),
        ("Dataset", "dataset", _ADMIN | _EXPERT),
        ("Pairs", "pairs", _ADMIN | _EXPERT),
    ],
    "Reports": [
        ("Papers", "reports", _EDITOR | _ADMIN),
        ("Add reviews", "add-reviews", _EDITOR | _ADMIN),
        ("Venues", "venues", _EDITOR | _ADMIN),
        ("Editors", "editors", _ADMIN),
    ],
    "Gold": [("Gold", "gold", _ADMIN | _EXPERT)],
    "People": [
        ("Members", "members", _ADMIN),
        ("Quality", "quality", _ADMIN),
        ("Timesheets", "timesheets", _ADMIN),
    ],
    "Models": [("Models", "models", _ADMIN)],
    "Data": [
        ("Export", "data", _ADMIN),
        ("Import", "uploads", _ADMIN),
        ("Releases", "releases", _ADMIN),
    ],
    "Settings": [
        ("Checklist", "checklist", _ADMIN),
        ("Settings", "settings", _ADMIN),
        ("Audit log", "audit", _ADMIN),
    ],
    "Your work": [
        ("History", "history", _ANNOTATOR),
        ("Inbox", "inbox", _ANNOTATOR),
        ("Suggestions", "own-suggestions", _ANNOTATOR),
        ("Training", "training", _ANNOTATOR),
        ("Hours", "hours", _ANNOTATOR | _EXPERT),
    ],
    "Guidelines": [("Guidelines", "guidelines", set(Role))],
}


@dataclass(frozen=True)
class Link:
    title: str
    url: str
    current: bool


@dataclass(frozen=True)
class Navigation:
    sections: list[Link]
    tabs: list[Link]


def for_member(member: Member, path: str = "") -> Navigation:
    """The current page is the one whose address is the longest start of `path`."""
    roles = set(member.roles)
    sections = {
        section: {
            title: reverse(route, args=[member.study.slug])
            for title, route, allowed in pages
            if roles & allowed
        }
        for section, pages in _SECTIONS.items()
    }
    urls = [url for pages in sections.values() for url in pages.values()]
    here = max((url for url in urls if path.startswith(url)), key=len, default="")
    links, tabs = [], []
    for section, pages in sections.items():
        if pages:
            links.append(Link(section, next(iter(pages.values())), here in pages.values()))
        if len(pages) > 1 and here in pages.values():
            tabs = [Link(title, url, url == here) for title, url in pages.items()]
    return Navigation(links, tabs)
