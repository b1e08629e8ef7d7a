"""One review from the fields of a review form, whatever a venue calls them."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from corpus import values
from corpus.readers.context import Context, is_identity
from corpus.records import Review

# The overall verdict, best name first.
_SCORES = (
    "score",
    "rating",
    "overall_rating",
    "overall_merit",
    "overall_score",
    "overall_recommendation",
    "overall_assessment",
    "overall_evaluation",
    "overall",
    "recommendation",
    "final_rating",
    "preliminary_rating",
)
_WHOLE_REVIEW = ("review", "text", "review_text", "comments", "comment")
_PROSE_NAME = re.compile(
    r"(?:^|_)(?:summary|strengths?|weakness(?:es)?|pros|cons|comments?|questions?|concerns?|"
    r"limitations?|suggestions?|typos|reasons|feedback|justification|remarks|changes)(?:_|$)"
    r"|^(?:main_|detailed_)?review(?:_text)?$|^text$"
)
# Fields about the reviewer or the process, whose stock answers can be whole sentences.
_NOT_PROSE_NAME = re.compile(
    r"confidence|expertise|experience_assessment|review_assessment|acknowledg|code_of_|^flag_|"
    r"certif|confirm|consent|first_time|knowledge_of|licen[sc]e|^title$|^date$|^updated$|^_"
)
_SCALE = re.compile(r"[-+]?\d{1,2}(?:[.,]\d+)?(?:\s?[:=]\s[^\n]*|(?: [a-z]+){1,2})?")
_OPTION = re.compile(r"(?:[-+]?\d{1,2}|[A-Z])[.)] [^\n]{1,200}(?:\n {2,}[^\n]+){0,3}")
_EMAIL = re.compile(r"[^@\n]{0,100}\w@[\w-]+(?:\.[\w-]+)+>?")


def names_prose(name: str) -> bool:
    """Whether a field of this name is part of what the reviewer wrote."""
    key = values.key(name)
    return bool(_PROSE_NAME.search(key)) and not _NOT_PROSE_NAME.search(key)


def review_from_form(
    fields: Iterable[tuple[str, Any]],
    context: Context,
    *,
    id: str = "",
    prose: Collection[str] | None = None,
) -> Review:
    """Join the prose under its fields' names, and keep the other answers in `extra`.

    `prose` names the fields to join. Without it, they are told by their names and content.
    """
    sections, extra = [], {}
    for name, value in fields:
        name, value = values.clean(name), values.clean_json(value)
        value = _tidy(value) if isinstance(value, str) else value
        chosen = prose is not None and name in prose
        is_address = isinstance(value, str) and not chosen and bool(_EMAIL.fullmatch(value))
        if value in (None, "", []) or not context.admits(name, confidential=is_address):
            continue
        if chosen or (prose is None and _is_prose(name, value)):
            sections.append((name, values.text(value)))
        else:
            extra[name] = value
    text = _joined(sections, is_whole=prose is not None and len(prose) == 1)
    return Review(text=text, id=id, score=_take_score(extra), extra=extra)


def _tidy(text: str) -> str:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return "\n".join(line.rstrip() for line in lines).strip()


def _is_prose(name: str, value: Any) -> bool:
    if not isinstance(value, str) or is_identity(name):
        return False
    key = values.key(name)
    if key in _WHOLE_REVIEW:
        return True
    if _NOT_PROSE_NAME.search(key) or (len(value) < 400 and _SCALE.fullmatch(value)):
        return False
    if names_prose(name):
        return True
    is_verdict = key in _SCORES and len(value) < 400 and values.score(value) is not None
    return not is_verdict and not _OPTION.fullmatch(value) and len(value.split()) >= 4


def _joined(sections: list[tuple[str, str]], *, is_whole: bool) -> str:
    if len(sections) == 1 and (is_whole or values.key(sections[0][0]) in _WHOLE_REVIEW):
        return sections[0][1]
    return "\n\n".join(f"{_heading(name)}\n{text}" for name, text in sections)


def _heading(name: str) -> str:
    words = " ".join(name.replace("_", " ").split())
    words = words.capitalize() if words.isupper() else words[:1].upper() + words[1:]
    return f"{words}\n{'-' * max(3, len(words))}"


def _take_score(extra: dict[str, Any]) -> float | None:
    names = {values.key(name): name for name in extra}
    for name in (names[key] for key in _SCORES if key in names):
        if (score := values.score(extra[name])) is not None:
            # Papers JSONL has its own "score", which this would be lost under.
            if values.key(name) == "score":
                del extra[name]
            return score
    return None
