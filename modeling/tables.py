"""Scores as Markdown tables, which read well in a terminal too. No torch here."""

from collections.abc import Mapping, Sequence
from typing import Any

from corpus.records import ASPECTS

_PAIR_SCORES = {
    "precision": "P",
    "recall": "R",
    "f1": "F1",
    "accuracy": "Accuracy",
    "average_precision": "Average precision",
}
_TAG_SCORES = {"aspect_f1": "Aspect F1", "sentiment_f1": "Sentiment F1", "joint_f1": "Joint F1"}


def pair_table(rows: Mapping[str, Mapping[str, Any]], *, heading: str = "Aspect") -> str:
    """Table 2's columns, with a row for each name."""
    return _table(
        [heading, "Pairs", "c", *_PAIR_SCORES.values()],
        [
            [name, str(row["pairs"]), str(row["contradictions"])]
            + [_with_interval(row[score]) for score in _PAIR_SCORES]
            for name, row in rows.items()
        ],
    )


def tag_table(scores: Mapping[str, Mapping[str, Any]]) -> str:
    """One tagger's scores, with a row for each aspect."""
    return _table(
        ["Aspect", *_TAG_SCORES.values()],
        [[name, *(_with_interval(row[s]) for s in _TAG_SCORES)] for name, row in scores.items()],
    )


def taggers_table(taggers: Mapping[str, Mapping[str, Any]]) -> str:
    """Table 3: two rows for each tagger, and a column for each aspect."""
    return _table(
        ["Model", "Score", *(aspect[:3].upper() for aspect in ASPECTS), "Mean"],
        [
            [name, _TAG_SCORES[score]]
            + [_percent(scores[aspect][score]["value"]) for aspect in ASPECTS]
            + [_with_interval(scores["mean"][score])]
            for name, scores in taggers.items()
            for score in ("aspect_f1", "sentiment_f1")
        ],
    )


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.1f}"


def _with_interval(estimate: Mapping[str, float | None]) -> str:
    value, low, high = (_percent(estimate[name]) for name in ("value", "low", "high"))
    return value if estimate["low"] is None else f"{value} ({low}-{high})"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "".join("| " + " | ".join(map(str.ljust, line, widths)) + " |\n" for line in lines)
