"""Reports as one HTML file that asks for nothing from outside."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from corpus.records import ASPECTS, SEVERITIES, Paper
from modeling.report import _display, _wording
from modeling.report._records import Report

_PAGE = Path(__file__).parent / "page"


def write_html(reported: Sequence[tuple[Report, Paper]]) -> Iterator[str]:
    environment = Environment(
        loader=FileSystemLoader(_PAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    ranked = sorted(reported, key=lambda both: _display.urgency(both[0]))
    reports = [report for report, _ in ranked]
    style, script = ((_PAGE / name).read_text("utf-8") for name in ("report.css", "report.js"))
    chunks = environment.get_template("report.html").generate(
        ranked=ranked,
        reports=reports,
        has_scores=any(report.scores for report in reports),
        most=max((report.disagreement for report in reports), default=0) or 1,
        aspects=ASPECTS,
        severities=SEVERITIES,
        passages=_display.passages,
        display=_display,
        wording=_wording,
        style=style,
        script=script,
        digest=_digest,
    )
    return map(_display.harmless, chunks)


def _digest(source: str) -> str:
    """What a content security policy needs to allow this style or script, and no other."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
