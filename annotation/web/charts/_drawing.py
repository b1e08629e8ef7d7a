"""What both kinds of chart are drawn with.

Pages forbid inline style, so everything is set by SVG attributes, which a stylesheet outranks.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from django.utils.safestring import SafeString, mark_safe

WIDTH = 500
# About the width of one character.
LETTER = 6.6
_COLOURS = ("#17646b", "#a8571a", "#5a4fa2", "#4d7019", "#a02c5e", "#5b6366")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Scale:
    """Maps the values from `low` to `high` onto the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)


def round_ticks(values: Iterable[float], *, steps: int = 5) -> list[float]:
    """Round numbers that span the values. They are whole if the values are all of type int."""
    values = list(values) or [0]
    low, high = min(values), max(values)
    if low == high:
        high = low + 1
    rough = (high - low) / steps
    if all(isinstance(value, int) for value in values):
        rough = max(rough, 1)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough * (1 - 1e-9))
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [round(step * number, 12) for number in range(first, last + 1)]


def element(name: str, content: str = "", **attributes: object) -> str:
    """`content` is markup. In attribute names, `_` stands for `-` and a last one is dropped."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_escaped(str(value))}"'
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def text(words: str, x: float, y: float, anchor: str = "middle", **attributes: object) -> str:
    return element(
        "text", _escaped(words), x=x, y=y, text_anchor=anchor, fill="currentColor", **attributes
    )


def rule(x1: float, y1: float, x2: float, y2: float, opacity: float = 1) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke="currentColor", opacity=opacity)


def coloured(number: int, *marks: str) -> str:
    """Marks in the colour of a series."""
    number %= len(_COLOURS)
    return element("g", "".join(marks), class_=f"series-{number}", color=_COLOURS[number])


def shortened(words: str, most: int) -> str:
    return words if len(words) <= most else f"{words[: most - 1]}…"


def legend(entries: Sequence[tuple[str, str]]) -> tuple[str, int]:
    """Lay out (name, sample) entries along the top, and give the height that they take.

    A sample is 24 pixels wide, and centred on y = 0.
    """
    if len(entries) < 2:
        return "", 0
    parts, x, y = [], 8.0, 12
    for name, sample in entries:
        name = shortened(name, 60)
        width = 48 + LETTER * len(name)
        if x > 8 and x + width > WIDTH:
            x, y = 8, y + 20
        entry = sample + text(name, 30, 4, "start")
        parts.append(element("g", entry, transform=f"translate({x:.0f} {y})"))
        x += width
    return "".join(parts), y + 12


def document(title: str, parts: Iterable[str], height: float) -> SafeString:
    paper = element("rect", class_="paper", width="100%", height="100%", fill="#ffffff")
    return mark_safe(
        element(
            "svg",
            element("title", _escaped(title)) + paper + "".join(parts),
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {WIDTH} {height}",
            width=WIDTH,
            height=height,
            role="img",
            aria_label=title,
            color="#1f2426",
            font_family="Inter, Helvetica, Arial, sans-serif",
            font_size=12,
        )
    )


def _escaped(words: str) -> str:
    return escape(_NOT_XML.sub(" ", words))
