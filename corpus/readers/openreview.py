"""OpenReview's notes, from either version of its API, wherever a scraper put them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from corpus import values
from corpus.errors import InputError, Origin
from corpus.files.spool import Spool
from corpus.readers.context import Context
from corpus.readers.forms import review_from_form
from corpus.records import Paper, Review

_REVIEW = re.compile(
    r"(?i)(?:official[_/]review|/-/(?:paper\d+/|submission/)?review|/paper/\d+/review/\d+)$"
)
# Old versions of a note, and the unblinded submission behind a blind one.
_NOT_REPLIES = ("content", "revisions", "original", "overwriting", "invitation", "invitations")
# JSON keeps no order, so a form's fields are put in the order in which they are usually read.
_FIELD_ORDER = [
    re.compile(pattern)
    for pattern in (
        r"^(?!summary_of_(?:the_)?review).*summary(?!_of_(?:strength|weak))",
        r"^(?:main_)?review$",
        r"strength|accept",
        r"weakness|reject",
        r"^(?!.*(?:question|limitation|ethic|summary_of_(?:the_)?review))",
        r"question",
        r"limitation",
        r"",
    )
]


@dataclass(frozen=True, slots=True)
class _Note:
    """A submission, a review, or neither if it has been deleted."""

    id: str
    modified: float
    position: tuple[float, float, str]
    paper: Paper
    review: Review | None = None
    is_submission: bool = False


def notes_in(value: Any, forum: str = "", depth: int = 0) -> Iterator[tuple[dict[str, Any], str]]:
    """Yield each note in a JSON value, with the id of its forum."""
    if depth > values.MAX_NESTING:
        raise InputError(f"a value is nested more than {values.MAX_NESTING} deep")
    if isinstance(value, list):
        for item in value:
            yield from notes_in(item, forum, depth + 1)
    elif isinstance(value, dict):
        fields = values.by_key(value)
        if "id" in fields and isinstance(fields.get("content"), dict):
            named = fields.get("forum") or forum or fields.get("replyto") or fields["id"]
            forum = values.identifier(named, "a note's forum")
            yield fields, forum
        for name, item in value.items():
            if isinstance(item, list | dict) and values.key(name) not in _NOT_REPLIES:
                yield from notes_in(item, forum, depth + 1)


class OpenReview:
    """Gathers notes, which may come in any order and more than once, into papers."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.spool: Spool[_Note] = Spool()

    def add(self, fields: dict[str, Any], forum: str, origin: Origin) -> None:
        note_id = values.identifier(fields["id"], "a note's id")
        listed = fields.get("invitations", fields.get("invitation"))
        invitations = [values.text(i) for i in (listed if isinstance(listed, list) else [listed])]
        note = _Note(
            id=note_id,
            modified=_number(fields, "mdate", "tmdate"),
            position=(_number(fields, "number"), _number(fields, "cdate", "tcdate"), note_id),
            paper=Paper(
                id=forum,
                url=f"https://openreview.net/forum?id={quote(forum, safe='')}",
                venue=_venue(invitations),
                origin=origin,
            ),
        )
        if note_id == forum:
            content = values.by_key(fields["content"])
            title, abstract = (
                values.text(_plain(content.get(name))).strip() for name in ("title", "abstract")
            )
            paper = replace(note.paper, title=title, abstract=abstract)
            self.spool.add(forum, replace(note, paper=paper, is_submission=True))
        elif any(_REVIEW.search(invitation) for invitation in invitations):
            review = None if fields.get("ddate") else self._review(fields, note_id)
            self.spool.add(forum, replace(note, review=review))

    def papers(self) -> Iterator[Paper]:
        for _, notes in self.spool.groups():
            latest: dict[str, _Note] = {}
            for note in notes:
                if note.id not in latest or note.modified >= latest[note.id].modified:
                    latest[note.id] = note
                self._context.check_review_count(note.paper, len(latest) - 1)
            # In the order of writing, so that a late review does not renumber the others.
            ordered = sorted(latest.values(), key=lambda n: (not n.is_submission, n.position))
            yield replace(
                ordered[0].paper,
                reviews=tuple(n.review for n in ordered if n.review and n.review.text),
                venue=next((n.paper.venue for n in ordered if n.paper.venue), ""),
            )

    def _review(self, fields: dict[str, Any], note_id: str) -> Review:
        form = [
            (name, _plain(value))
            for name, value in sorted(fields["content"].items(), key=lambda item: _rank(item[0]))
            if self._context.admits(name, confidential=_is_restricted(value))
        ]
        if self._context.options.keep_confidential:
            form.append(("signatures", fields.get("signatures")))
        return review_from_form(form, self._context, id=note_id)


def _plain(value: Any) -> Any:
    """A field's value, which version 2 wraps."""
    return values.by_key(value).get("value") if isinstance(value, dict) else value


def _is_restricted(value: Any) -> bool:
    """Whether a field has readers of its own, and the paper's authors are not among them."""
    readers = value.get("readers") if isinstance(value, dict) else None
    if not isinstance(readers, list):
        return False
    return not any(values.text(name).endswith(("everyone", "/Authors")) for name in readers)


def _rank(name: str) -> tuple[int, str]:
    key = values.key(name)
    return next(rank for rank, pattern in enumerate(_FIELD_ORDER) if pattern.search(key)), key


def _number(fields: dict[str, Any], *names: str) -> float:
    for name in names:
        if re.fullmatch(r"[0-9]{1,16}(?:\.[0-9]+)?", written := values.text(fields.get(name))):
            return float(written)
    return 0


def _venue(invitations: list[str]) -> str:
    named = next((invitation for invitation in invitations if "/-/" in invitation), "")
    return re.sub(r"/(?:Submission|Paper)\d+$", "", named.partition("/-/")[0])
