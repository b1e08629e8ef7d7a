"""The one spelling of each value, from the many that files use.

These functions raise `InputError` with no origin; `located` adds it.
"""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar

from corpus.errors import InputError, Origin
from corpus.records import ASPECTS, SUMMARY

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

# A table of any length holds few different values in these columns.
_remembered = lru_cache(maxsize=4096)

MAX_NESTING = 50
_MAX_WHOLE_NUMBER = 2**31 - 1
_WHOLE_NUMBER = re.compile(r"(\d+)(?:\.0)?")
# Python prints a tuple's numbers as 1, '1', 1.0 or np.int64(1).
_PLACE = r"(?:np\.int\d\d\()?'?([0-9]{1,9})(?:\.0)?'?\)?"
_LINE_PAIR = re.compile(rf"[(\[]?{_PLACE}[,;]{_PLACE}[)\]]?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "<na>", "-", "\\n"})


def _spellings(**groups: str) -> dict[str, str]:
    return {word: name for name, words in groups.items() for word in (name, *words.split())}


_ASPECTS = {name: name for name in ASPECTS} | _spellings(
    meaningful_comparison="meaningful comparison meaningfulcomparison",
    motivation="impact motivation_impact",
    soundness="correctness soundness_correctness",
    replicability="reproducibility",
)
_SENTIMENTS = _spellings(positive="pos", negative="neg")
_LABELS = _spellings(
    c="contradiction contradict contradicts contradictory",
    n="e non_contradiction noncontradiction no_contradiction not_contradiction "
    "not_a_contradiction non_contradictory nc neutral entailment",
    con="cnt confused confusing cannot_decide can_t_decide cannot_tell can_t_tell unsure",
)
_SEVERITIES = _spellings(low="", medium="med", high="")


def located(
    origin: Origin | None,
    function: Callable[_Arguments, _Result],
    /,
    *args: _Arguments.args,
    **kwargs: _Arguments.kwargs,
) -> _Result:
    """Call a function, and give any `InputError` that lacks an origin this one."""
    try:
        return function(*args, **kwargs)
    except InputError as error:
        if error.origin is not None:
            raise
        raise InputError(error.cause, origin) from None


def clean(text: str) -> str:
    """Replace what PostgreSQL and UTF-8 cannot hold, one for one so that offsets stay."""
    text = text.replace("\0", " ")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def clean_json(value: Any, depth: int = 0) -> Any:
    """`clean` every string of a JSON value, and turn numbers that JSON lacks into null."""
    if depth > MAX_NESTING:
        raise InputError(f"a value is nested more than {MAX_NESTING} deep")
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, dict):
        return {clean(key): clean_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [clean_json(item, depth + 1) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def text(value: Any) -> str:
    """Any JSON value as a cell's text."""
    if isinstance(value, str):
        return clean(value)
    if type(value) is int:
        return str(value)
    value = clean_json(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)


@lru_cache(maxsize=1024)
def _short_key(name: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold()))


def key(name: str) -> str:
    """A name without its letter case, spaces and punctuation: `Paper ID` is `paper_id`."""
    return _short_key(name[:200])


def by_key(record: dict[str, Any]) -> dict[str, Any]:
    """A JSON object under its names' keys. A name that is its own key wins a tie."""
    fields = {key(name): value for name, value in record.items()}
    return fields | {name: value for name, value in record.items() if name in fields}


def objects(value: Any) -> list[dict[str, Any]]:
    """The objects in what should be a list of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def is_true(value: Any) -> bool:
    return text(value).strip().lower() in ("true", "1", "yes")


def refuse_formula_error(cell: str, what: str) -> None:
    if cell in ("#NAME?", "#VALUE!", "#REF!", "#ERROR!", "#DIV/0!", "#N/A", "Err:509"):
        raise InputError(
            f"{what} is {cell}: a spreadsheet took it for a formula. "
            "Restore it from the original file"
        )


def shown(value: Any) -> str:
    """A value as a message quotes it: short, and on one line."""
    written = text(value) if isinstance(value, str) else text(value) or "null"
    return repr(written if len(written) <= 40 else f"{written[:40]}...")


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or holds what R, pandas, Excel or SQL write for empty."""
    return cell.strip().lower() in _MISSING


def identifier(value: Any, what: str) -> str:
    """A required id, which a file may give as text or as a number."""
    if isinstance(value, bool | list | dict):
        raise InputError(f"{what} must be text or a number, not {shown(value)}")
    written = unicodedata.normalize("NFC", text(value)).strip()
    if not written:
        raise InputError(f"{what} is missing")
    if len(written) > 200:
        raise InputError(f"{what} is longer than 200 characters: {shown(written)}")
    refuse_formula_error(written, what)
    # Spreadsheets and pandas turn 12 into 12.0, and both must name one paper.
    number = _WHOLE_NUMBER.fullmatch(written)
    return unicodedata.normalize("NFKC", number[1]) if number else written


@_remembered
def aspect(cell: str) -> str:
    return _choice(cell, _ASPECTS, "aspect")


@_remembered
def sentiment(cell: str, column: str) -> str:
    return _choice(cell, _SENTIMENTS, column)


@_remembered
def label(cell: str) -> str:
    return "" if is_missing(cell) else _choice(cell, _LABELS, "label")


def is_label(cell: str) -> bool:
    return key(cell) in _LABELS


@_remembered
def severity(cell: str) -> str:
    return "" if is_missing(cell) else _choice(cell, _SEVERITIES, "severity")


def _choice(cell: str, spellings: Mapping[str, str], what: str) -> str:
    if found := spellings.get(key(cell)):
        return found
    choices = ", ".join(dict.fromkeys(spellings.values()))
    problem = f"is {shown(cell)}" if cell.strip() else "is empty"
    raise InputError(f"{what} {problem}; it must be one of {choices}")


def tag_name(name: str) -> tuple[str, str]:
    """The aspect and sentiment in a tag such as `clarity_positive`."""
    if key(name) == SUMMARY:
        return SUMMARY, ""
    first, _, last = key(name).rpartition("_")
    if first not in _ASPECTS or last not in _SENTIMENTS:
        raise InputError(
            f"the tag {shown(name)} is neither summary nor an aspect with a sentiment, "
            f"such as clarity_positive; the aspects are {', '.join(ASPECTS)}"
        )
    return _ASPECTS[first], _SENTIMENTS[last]


@_remembered
def pair_id(cell: str) -> int | None:
    if is_missing(cell):
        return None
    # pandas writes 3.0 for 3 in a column that has gaps.
    match = re.fullmatch(r"\+?([0-9]{1,10})(?:[.,]0{1,2})?", cell.strip())
    if not match or int(match[1]) > _MAX_WHOLE_NUMBER:
        raise InputError(f"pair_id is {shown(cell)}; it must be a whole number, such as 1")
    return int(match[1])


@_remembered
def line_pair(cell: str) -> str:
    if is_missing(cell):
        return ""
    match = _LINE_PAIR.fullmatch("".join(cell.split()))
    if not match:
        raise InputError(f"line_pair is {shown(cell)}; it must look like (1, 2) or be empty")
    return f"({int(match[1])}, {int(match[2])})"


def score(value: Any) -> float | None:
    """The number in a rating such as `6` or `6: Marginally above`, if it has one."""
    written = unicodedata.normalize("NFKC", text(value)[:100]).replace("\u2212", "-")
    match = re.match(
        r"\s*([-+]?[0-9]{1,6}(?:[.,][0-9]+)?+(?:[eE][-+]?0?[0-9])?+)(?![\w-])", written
    )
    return float(match[1].replace(",", ".")) if match else None


def link(value: Any) -> str:
    """An address that is safe to link to, or nothing."""
    address = text(value).strip()
    is_web = re.fullmatch(r"(?i)https?://[^\x00-\x20/\\][^\x00-\x1f\x7f]*", address)
    return address if is_web else ""
