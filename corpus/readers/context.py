"""What the readers share during one call of `read`."""

import re
from functools import lru_cache
from typing import Any

from corpus.columns import Columns
from corpus.errors import InputError, Origin
from corpus.options import ReadOptions, Recognised
from corpus.records import Paper
from corpus.values import key

_COMMITTEE = (
    r"(?:pcs?|tpc|acs?|aes?|sacs?|spcs?|chairs?|committee|editors?|eics?|organi[sz]ers|"
    r"(?:other|fellow|co|meta)_?reviewers?)"
)
_MARKED_PRIVATE = re.compile(
    r"confidential|(?:^|_)(?:private|hidden)(?:_|$)|internal_(?:comment|note|remark)"
    r"|not_(?:be_)?(?:shown|visible|shared|seen|sent|for_)"
)
_FOR_COMMITTEE = re.compile(
    rf"(?:^|_)(?:to|for)_(?:[a-z]+_){{0,3}}{_COMMITTEE}(?:_|$)"
    rf"|(?:^|_){_COMMITTEE}(?:_s)?_(?:only|comments?|notes?|remarks?|discussion)"
)
_PERSON = r"(?:sub_?|(?:external|assigned|t?pc|committee)_)?(?:reviewer|referee|member)(?:_?s)?"
_DETAIL = (
    r"(?:first_|last_|full_)?(?:name|id|orcid|affiliation|institution|address|person|profile|"
    r"phone)s?"
)
_IDENTITY = re.compile(
    rf"{_PERSON}(?:_\d+)?(?:_?{_DETAIL})?(?:_\d+)?"
    rf"|{_DETAIL}_of_(?:the_)?{_PERSON}(?:_\d+)?|your_{_DETAIL}"
    r"|(?:.*_)?(?:reviewer)?e_?mails?(?:_.*)?|(?:first_?|last_?|full_|sur)?name|first|last"
    r"|signatures?|signed|other_keys|affiliation|orcid|address|reviewed_by"
)


def is_identity(name: str) -> bool:
    """Whether a field of this name says who a reviewer is."""
    return bool(_IDENTITY.fullmatch(key(name).removesuffix("_optional")))


def is_private_remark(name: str) -> bool:
    """Whether a field of this name is for the committee and not for the authors."""
    name = key(name)
    is_for_authors_too = re.search(r"authors?_and_|_and_(?:the_)?authors?$", name)
    return bool(
        _MARKED_PRIVATE.search(name) or (_FOR_COMMITTEE.search(name) and not is_for_authors_too)
    )


@lru_cache(maxsize=1024)
def is_confidential(name: str) -> bool:
    return is_identity(name) or is_private_remark(name)


class Context:
    """The options, and what has been seen and said so far."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.columns_seen: set[str] = set()
        self._warned: set[str] = set()
        self._annotators: dict[str, str] = {}
        self._recognised: set[tuple[str, str]] = set()

    def recognise(
        self, file: str, format: str, kind: str = "", columns: Columns | None = None
    ) -> None:
        if (file, format) not in self._recognised:
            self._recognised.add((file, format))
            names, matched = (columns.names, columns.matched) if columns else ((), {})
            self.options.recognised(Recognised(file, format, kind, names, matched))

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.options.warn(message)

    def note_annotator(self, name: str, origin: Origin) -> None:
        """Two spellings may be one person, and counting them as two would skew kappa."""
        if (earlier := self._annotators.setdefault(name.casefold(), name)) != name:
            self.warn_once(
                f"{origin.file}: the annotators {earlier!r} and {name!r} differ only in letter "
                "case, and count as two people"
            )

    def check_review_count(self, paper: Paper, count: int) -> None:
        """Review pairs grow with the square of this, and a wrong id column makes it huge."""
        if count > (limit := self.options.limits.reviews_per_paper):
            cause = f"paper {paper.id} has more reviews than the limit of {limit}"
            raise InputError(cause, paper.origin)

    def admits(self, name: str, *, confidential: bool = False) -> bool:
        """Whether to keep a field, which its name or its file may mark as confidential."""
        if self.options.keep_confidential or not (confidential or is_confidential(name)):
            return True
        self.warn_once(f"left out the confidential field {name[:80]!r}")
        return False

    def admitted(self, fields: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if self.admits(name)}
