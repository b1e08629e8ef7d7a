"""Comparing two versions of a text, and merging two people's edits of one."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

_YOURS, _THEIRS, _END = "<<<<<<< your text", "======= saved meanwhile", ">>>>>>> end"
# Comparing words takes quadratic time, so a longer passage is shown as wholly replaced.
_MOST_WORDS = 3000


@dataclass(frozen=True)
class Passage:
    """Lines that changed, as (kind, text) runs; a kind is "same", "removed" or "added"."""

    heading: str
    runs: list[tuple[str, str]]


@dataclass(frozen=True)
class _Edit:
    start: int
    end: int
    lines: tuple[str, ...]


def compare(old: str, new: str) -> list[Passage]:
    """Each changed passage, word by word, with the Markdown heading that it stands under."""
    before = old.splitlines()
    passages = []
    for edit in _edits(before, new.splitlines()):
        removed, added = "\n".join(before[edit.start : edit.end]), "\n".join(edit.lines)
        headings = [line for line in before[: edit.start] if line.startswith("#")]
        opens_section = (added.strip() or removed.strip()).startswith("#")
        heading = headings[-1].strip("# ") if headings and not opens_section else ""
        if _plain(removed).split() != _plain(added).split():
            passages.append(Passage(heading, _runs(_plain(removed), _plain(added))))
    return passages


def merge(base: str, *, yours: str, theirs: str) -> str:
    """Both edits of `base`. Where they touch the same lines, both texts stand between markers."""
    lines = base.splitlines()
    own, other = (set(_edits(lines, text.splitlines())) for text in (yours, theirs))
    merged: list[str] = []
    done = 0
    for start, end, group in _overlapping(own | other):
        one, two = (_apply(lines, start, end, group & edits) for edits in (own, other))
        merged += lines[done:start]
        if group <= own or one == two:
            merged += one
        elif group <= other:
            merged += two
        else:
            merged += [_YOURS, *one, _THEIRS, *two, _END]
        done = end
    return "\n".join(merged + lines[done:]) + "\n"


def has_markers(text: str) -> bool:
    return any(line in (_YOURS, _THEIRS, _END) for line in text.splitlines())


def _edits(old: list[str], new: list[str]) -> list[_Edit]:
    opcodes = SequenceMatcher(None, old, new, autojunk=max(len(old), len(new)) > 1000).get_opcodes()
    return [_Edit(a, b, tuple(new[c:d])) for kind, a, b, c, d in opcodes if kind != "equal"]


def _overlapping(edits: set[_Edit]) -> list[tuple[int, int, set[_Edit]]]:
    groups: list[tuple[int, int, set[_Edit]]] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if groups and (edit.start < groups[-1][1] or edit.start == groups[-1][0]):
            start, end, group = groups.pop()
            groups.append((start, max(end, edit.end), group | {edit}))
        else:
            groups.append((edit.start, edit.end, {edit}))
    return groups


def _apply(lines: list[str], start: int, end: int, edits: set[_Edit]) -> list[str]:
    result: list[str] = []
    for edit in sorted(edits, key=lambda edit: edit.start):
        result += [*lines[start : edit.start], *edit.lines]
        start = edit.end
    return result + lines[start:end]


def _plain(markdown: str) -> str:
    """Without the marks for headings and bold, which mean nothing to a reader."""
    return re.sub(r"^#+ |\*\*", "", markdown, flags=re.MULTILINE).strip()


def _runs(old: str, new: str) -> list[tuple[str, str]]:
    before, after = (re.findall(r"\s*\S+", text) for text in (old, new))
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    runs = [("removed", old), ("added", new)]
    # A passage that was rewritten reads better whole than as scraps between chance matches.
    if len(before) + len(after) <= _MOST_WORDS and matcher.ratio() >= 0.4:
        runs = []
        for kind, a, b, c, d in matcher.get_opcodes():
            removed, added = "".join(before[a:b]), "".join(after[c:d])
            runs += (
                [("same", added)] if kind == "equal" else [("removed", removed), ("added", added)]
            )
    return [(kind, text) for kind, text in runs if text]
