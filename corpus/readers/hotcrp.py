"""HotCRP's text export of reviews, as it is now and as it was until about 2017."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from corpus import values
from corpus.errors import InputError, Origin
from corpus.readers.context import Context, is_confidential
from corpus.readers.forms import review_from_form
from corpus.records import Paper

_RULE = re.compile(r"={20,}|-{60,}")
_REVIEW = re.compile(
    r"(?i)(?:(?P<venue>\S.{0,60}?) )?Review(?: #(?P<id>(?P<paper>\d{1,9})[A-Z]{0,3}))?"
    r"(?: \[.{1,60}\])?"
)
_REVIEW_OVER_RULE = re.compile(r"(?im)Review #\d+[A-Z]+.{0,70}\n\s{0,200}(?:={20}|-{60})")
_PAPER_HEAD = re.compile(r"(?i)(?P<venue>.{0,60}?) ?Paper #(?P<paper>\d{1,9}) Reviews.{0,20}")
_TITLE = re.compile(r"(?i)(?:\* )?Paper:? #(?P<paper>\d{1,9}):? (?P<title>.*)")
_DISCUSSION = re.compile(
    r"Comment(?: @\w+)? by .*|Comment @\w+|(?:\w+ ){0,3}Response(?: by .*| \[.*)|Response"
)
_OLD_FIELD = re.compile(r"===== (.{1,150}) =====")
_INLINE_FIELD = re.compile(r"(?:\* )?([^:]{1,80}): (.*)")
_STARS = re.compile(r"(?:\* ){10,}\*")


@dataclass(slots=True)
class _Block:
    """A paper's heading, a review or a comment: its first line, and the lines below."""

    head: str
    origin: Origin
    lines: list[str] = field(default_factory=list)


def is_hotcrp(head: str) -> bool:
    return bool(
        _REVIEW_OVER_RULE.search(head) or re.search(r"Paper #\d+ Reviews.*\n\s*={20}", head)
    )


def hotcrp_pieces(lines: Iterable[str], name: str, context: Context) -> Iterator[Paper]:
    """Yield each review as a paper of its own, for `Gathered` to join."""
    paper = Paper(id="")
    for block in _blocks(lines, name, context.options.limits.record_characters):
        head = _PAPER_HEAD.fullmatch(block.head) or _REVIEW.fullmatch(block.head)
        if head is None:
            continue
        titled, title, rest = _title(block.lines)
        number = head["paper"] or titled or paper.id
        if not number:
            raise InputError("this review does not say which paper it is of", block.origin)
        if number != paper.id:
            paper = Paper(id=number, title=title, venue=head["venue"] or "")
        reviews = []
        if head.re is _REVIEW:
            reviews.append(review_from_form(_fields(rest), context, id=head["id"] or ""))
        kept = tuple(review for review in reviews if review.text)
        yield Paper(paper.id, kept, title=paper.title, venue=paper.venue, origin=block.origin)


def _blocks(lines: Iterable[str], name: str, limit: int) -> Iterator[_Block]:
    block, size = _Block("", Origin(name, 1)), 0
    tidy = (values.clean(line).replace("\ufeff", "").rstrip() for line in lines)
    for number, (line, below) in enumerate(itertools.pairwise(itertools.chain(tidy, [""])), 1):
        if _RULE.fullmatch(below.strip()) and _is_head(" ".join(line.split()), below.strip()):
            yield block
            block, size = _Block(" ".join(line.split()), Origin(name, number)), 0
        elif block.lines or not _RULE.fullmatch(line.strip()):
            block.lines.append(line)
            size += len(line) + 1
            if size > limit:
                cause = f"the review here is longer than the limit of {limit:,} characters"
                raise InputError(cause, block.origin)
    yield block


def _is_head(line: str, rule: str) -> bool:
    # A field called Review or Response has a rule of its own length, not of the page's width.
    if len(rule) == len(line):
        return False
    review = _REVIEW.fullmatch(line)
    if review and (review["id"] or rule == "=" * 75):
        return True
    return bool(_PAPER_HEAD.fullmatch(line) or _DISCUSSION.fullmatch(line))


def _title(lines: list[str]) -> tuple[str, str, list[str]]:
    """The paper's number and title, if a block opens with them, and its other lines."""
    for index, line in enumerate(lines[:4]):
        if match := _TITLE.fullmatch(line.strip()):
            wrapped = list(itertools.takewhile(_is_wrapped_title, lines[index + 1 :]))
            title = " ".join(" ".join([match["title"], *wrapped]).split())
            return match["paper"], title, lines[:index] + lines[index + 1 + len(wrapped) :]
    return "", "", lines


def _is_wrapped_title(line: str) -> bool:
    return bool(line) and not line.startswith(("* ", "---")) and "Reviewer: " not in line


def _fields(lines: list[str]) -> list[tuple[str, str]]:
    while lines and (not lines[-1] or _RULE.fullmatch(lines[-1]) or _STARS.fullmatch(lines[-1])):
        lines.pop()
    fields: dict[str, list[str]] = {}
    name, in_preamble, is_rule = "", True, False
    for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if is_rule or (in_preamble and _RULE.fullmatch(line)):
            is_rule = False
        elif heading := _field_name(above, line, below):
            # What follows a reviewer's own heading in remarks to the committee is as private.
            name, in_preamble = _under(name, heading, in_preamble), False
            is_rule = not _OLD_FIELD.fullmatch(line.strip())
        elif in_preamble and not line.startswith(" " * 38) and _INLINE_FIELD.match(line.strip()):
            name, _, value = line.strip().removeprefix("* ").partition(": ")
            fields.setdefault(name, []).append(value)
        else:
            fields.setdefault(name or "review", []).append(line)
    return [(name, "\n".join(text)) for name, text in fields.items()]


def _under(current: str, heading: str, in_preamble: bool) -> str:
    is_private = not in_preamble and is_confidential(current)
    is_public = re.search(
        r"(?i)(?:for|to) (?:the )?author|overall merit|expertise|paper summary", heading
    )
    return f"{current.partition(' > ')[0]} > {heading}" if is_private and not is_public else heading


def _field_name(above: str, line: str, below: str) -> str | None:
    if old := _OLD_FIELD.fullmatch(line.strip()):
        return old[1]
    # HotCRP draws the rule as long as the name is in bytes.
    is_ruled = set(below) == {"-"} and len(below) in (len(line), len(line.encode()))
    return line.strip() if line and is_ruled and (not above or above.startswith("* ")) else None
