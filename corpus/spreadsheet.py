"""Cells that a spreadsheet shows as text instead of running, and the way back to that text."""

import re

# An apostrophe before such text is guarded too, or the way back would be ambiguous.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-+=@])")
_NUMBER = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
# Two bare words in a row cannot begin a calculation.
_PROSE = re.compile(r"[-+=][-+= ]*[^\W\d_]+(?:[-'][^\W\d_]+)*[:=,]* +[^\W\d_]")
_CALL = re.compile(r"\||\w\(|['\]]!")


def safe_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        return f"'{text}"
    return text


def echoed_cell(text: str) -> str:
    """Like `safe_cell`, but leave alone a bulleted sentence, which can call nothing.

    A spreadsheet may show such a cell as `#NAME?`, as it did in the file that it came from.
    """
    may_call = _CALL.search(text) or (text.startswith("=") and "(" in text)
    return text if _PROSE.match(text) and not may_call else safe_cell(text)


def original_text(cell: str) -> str:
    """Undo `safe_cell` or `echoed_cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
