"""The headings, list items and paragraphs of a review, as its writer laid them out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_LINE = re.compile(r"[^\n\r\u2028\u2029\x0b\x0c\x85]*+(?:\r\n|.|\Z)", re.DOTALL)
_SYMBOL = r"[-+*\u2022\u2013\u2014\u00b7\u25cf\u25e6\u25aa]"
_NUMBER = r"(?:\d{1,2}(?:\.\d{1,2})?|[a-hA-H]|[ivx]{1,4}|[WSQCP]\d{1,2})"
_BULLET = re.compile(
    rf"\s*+(?:(?:{_SYMBOL}{{1,3}}\s|>+|[-+](?=[A-Za-z]{{2}}|I\s|A\s)|\*(?=[A-Za-z][^*]*$)|\u2022"
    rf"|\\item\b|[(\[][-+][)\]]"
    rf"|(?:\*\*)?(?:\(?{_NUMBER}\)|{_NUMBER}\.(?!\d|\w\.)|[WSQ]\d{{1,2}}:"
    rf"|\[[WSQ]\d{{1,2}}\]|\d{{1,2}}[-/]\s)(?:\*\*)?)\s*+){{0,3}}"
)
# Tokenised corpora have lost their line ends, so bullets and headings follow a stop instead.
_RUN_IN_BREAK = re.compile(
    rf"(?<=[.?!:])\s(?={_SYMBOL}{{1,2}}\s?[A-Z]|\(?\d{{1,2}}\s?\)\s[A-Z])"
    r"|(?<=\w)\s(?=[*\u2022] [A-Z][a-z])"
)
_TOPIC = (
    r"(?:(?:main|major|minor|other|general|detailed|specific|additional|overall|some|key|brief|"
    r"paper|review|further|small|technical|my|few)\s){0,2}"
    r"(?:summary(?:\sof\s(?:the\s)?(?:paper|review|contributions?))?|strengths?|weakness(?:es)?|"
    r"pros?|cons?|(?:strong|weak|positive|negative)\s(?:points?|aspects?)|positives?|negatives?|"
    r"(?:dis)?advantages|questions?|comments?|concerns?|issues?|remarks?|suggestions?|typos?|"
    r"limitations?|contributions?|conclusions?|discussion|evaluation|assessment|recommendation|"
    r"references?|quality|clarity|originality|novelty|significance|soundness|points|minor|major|"
    r"overall|overview|review|nitpicks?|nits|feedback)"
)
_TOPICS = rf"{_TOPIC}(?:\s?(?:and|&|/|,)\s?{_TOPIC}){{0,2}}"
_KNOWN_HEADING = re.compile(rf"(?i){_TOPICS}")
_RUN_IN_HEADING = re.compile(rf"(?i)[*_#=\[ ]{{0,8}}({_TOPICS})[*_ ]{{0,3}}[:\]=]+[*_]{{0,3}}\s*")
_INNER_HEADING = re.compile(rf"(?<=[.?!])\s(?=(?i:{_TOPICS})\s?:)")
_DECORATION = " \t#*_=-~:[]+."
_LATEX_HEADING = re.compile(r"\\(?:(?:sub)*section|paragraph|textbf)\*?\{([^{}]{1,80})\}:?")
_NO_TEXT = re.compile(r"[\W_]*|```\w*|\\(?:begin|end)\{(?:itemize|enumerate)\}")


@dataclass(frozen=True, slots=True)
class Block:
    """A heading's words, or a paragraph or list item without its bullet."""

    start: int
    end: int
    is_heading: bool = False
    # The readers underline the names of a form's fields, which rank above any heading inside.
    is_underlined: bool = False


def blocks(text: str) -> Iterator[Block]:
    """Yield the blocks of a text, in order."""
    lines = [(match.start(), match[0].rstrip()) for match in _LINE.finditer(text)]
    width = _wrap_width([line for _, line in lines])
    paragraph: Block | None = None
    previous = ""
    for number, (start, line) in enumerate(lines):
        below = lines[number + 1][1].strip() if number + 1 < len(lines) else ""
        wraps = paragraph is not None and _continues(previous, line, width)
        heading = None if wraps else _heading(line, below)
        if paragraph and wraps:
            paragraph = Block(paragraph.start, start + len(line))
        else:
            if paragraph:
                yield from _items(text, paragraph)
            is_text = not heading and not _NO_TEXT.fullmatch(line.strip())
            paragraph = Block(start, start + len(line)) if is_text else None
        if heading:
            first = start + line.index(heading)
            underlined = _is_underlined(line, below)
            yield Block(first, first + len(heading), is_heading=True, is_underlined=underlined)
        previous = line
    if paragraph:
        yield from _items(text, paragraph)


def _wrap_width(lines: list[str]) -> int | None:
    """The column at which the text was hard-wrapped, if it was."""
    lengths = sorted(len(line) for line in lines if len(line) > 40)
    if len(lengths) < 2:
        return None
    width = lengths[len(lengths) * 3 // 4]
    unfinished = sum(width - 15 <= len(line) <= width + 5 and line[-1].isalpha() for line in lines)
    return width if width <= 125 and unfinished >= max(2, len(lengths) / 3) else None


def _continues(previous: str, line: str, width: int | None) -> bool:
    """Whether a line break is only where the line above ran out of room."""
    words = line.strip()
    if (
        _NO_TEXT.fullmatch(words)
        or words[0] in "#|"
        or _after_bullet(line, 0, len(line)) > (len(line) - len(line.lstrip()))
    ):
        return False
    if _RUN_IN_HEADING.match(words) and not words[0].islower():
        return False
    if words[0].islower() and previous[-1] not in ".?!:":
        return len(previous) > 25
    if width is not None and len(previous) + 1 + len(words.split(maxsplit=1)[0]) > width - 6:
        return not _KNOWN_HEADING.fullmatch(words.strip(_DECORATION)) or words[0].islower()
    return previous.endswith((",", " the", " of", " and", " in", " to", " by", " al.", "e.g."))


def _is_underlined(line: str, below: str) -> bool:
    line = line.strip()
    is_rule = re.fullmatch(r"[-=~]{3,}", below) and abs(len(below) - len(line)) <= 2
    return bool(is_rule) and line[:1].isalnum() and not line.endswith(".")


def _heading(line: str, below: str) -> str | None:
    """The words of a line that is a heading and nothing more."""
    line = line.strip()
    if latex := _LATEX_HEADING.fullmatch(line):
        return latex[1].strip(_DECORATION)
    if _is_underlined(line, below):
        return line
    if len(line) > 100:
        return None
    words = line[_after_bullet(line, 0, len(line)) :].strip(_DECORATION)
    if not words or not words[0].isalpha():
        words = words.lstrip("0123456789.) ")
    if _KNOWN_HEADING.fullmatch(words) or (words and re.match(r"#{2,6}|# ", line)):
        return words
    is_marked = re.fullmatch(r"(\*\*|__|={2,}|-{2,})[^*=.?]+\1:?", line)
    is_label = line.endswith(":") and line[0].isupper()
    return words if (is_marked or is_label) and len(words.split()) <= 3 else None


def _items(text: str, paragraph: Block) -> Iterator[Block]:
    """Part a paragraph at the bullets and headings that run on within it."""
    cuts = {
        match.end()
        for pattern in (_RUN_IN_BREAK, _INNER_HEADING)
        for match in pattern.finditer(text, paragraph.start, paragraph.end)
    }
    starts = [paragraph.start, *sorted(cuts)]
    for start, end in zip(starts, [*starts[1:], paragraph.end], strict=True):
        start = _after_bullet(text, start, end)
        if heading := _RUN_IN_HEADING.match(text, start, end):
            yield Block(*heading.span(1), is_heading=True)
            start = _after_bullet(text, heading.end(), end)
        if start < end:
            yield Block(start, end)


def _after_bullet(text: str, start: int, end: int) -> int:
    bullet = _BULLET.match(text, start, end)
    return bullet.end() if bullet else start
