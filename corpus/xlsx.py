"""Tables as xlsx workbooks for people to read.

openpyxl stamps the time into its files and takes text that starts with = for a formula, so the
few parts of a workbook are written here. Text is always an inline string, which never runs.
"""

import itertools
import math
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO
from xml.sax.saxutils import escape

from corpus.errors import InputError
from corpus.spreadsheet import safe_cell

_ROWS_PER_SHEET = 1_048_575
_CELL_CHARACTERS = 32_767
_WIDE_COLUMNS = ("hypothesis", "premise", "text", "abstract", "title", "basis")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_TOP = '<alignment vertical="top" wrapText="1"/>'
# Style 1 is the header. Style 2 is text, with the prefix that keeps it text when it is edited.
_STYLES = (
    f'<styleSheet xmlns="{_MAIN}"><fonts count="2">'
    '<font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border/></borders>'
    '<cellStyleXfs count="1"><xf/></cellStyleXfs>'
    f'<cellXfs count="3"><xf xfId="0" applyAlignment="1">{_TOP}</xf>'
    '<xf xfId="0" fontId="1" applyFont="1" quotePrefix="1"/>'
    f'<xf xfId="0" applyAlignment="1" quotePrefix="1">{_TOP}</xf></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)


def write_xlsx(
    rows: Iterable[Sequence[object]], target: str | Path | IO[bytes], *, columns: Sequence[str]
) -> None:
    """Write rows, the same bytes every time. Rows that one sheet cannot hold go on to the next."""
    remaining = iter(rows)
    with zipfile.ZipFile(target, "w") as archive:
        sheets = 0
        first = list(itertools.islice(remaining, 1))
        while first or not sheets:
            sheets += 1
            page = itertools.chain(first, itertools.islice(remaining, _ROWS_PER_SHEET - 1))
            _add(archive, f"xl/worksheets/sheet{sheets}.xml", _sheet(page, columns))
            first = list(itertools.islice(remaining, 1))
        for name, content in _package(range(1, sheets + 1)).items():
            _add(archive, name, [content])


def _add(archive: zipfile.ZipFile, name: str, pieces: Iterable[str]) -> None:
    entry = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
    entry.compress_type = zipfile.ZIP_DEFLATED
    entry.create_system = 0
    with archive.open(entry, "w") as part:
        for piece in itertools.chain([_XML], pieces):
            part.write(piece.encode())


def _sheet(rows: Iterable[Sequence[object]], columns: Sequence[str]) -> Iterator[str]:
    widths = "".join(
        f'<col min="{n}" max="{n}" width="{60 if name in _WIDE_COLUMNS else 16}" customWidth="1"/>'
        for n, name in enumerate(columns, 1)
    )
    yield (
        f'<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f"</sheetView></sheetViews><cols>{widths}</cols><sheetData>"
    )
    letters = [_letters(index) for index in range(len(columns))]
    for number, row in enumerate(itertools.chain([columns], rows), 1):
        style = 1 if number == 1 else 2
        cells = (
            _cell(value, f"{letter}{number}", style)
            for letter, value in zip(letters, row, strict=True)
        )
        yield f'<row r="{number}">{"".join(cells)}</row>'
    yield "</sheetData></worksheet>"


def _letters(index: int) -> str:
    before, last = divmod(index, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)


def _cell(value: object, place: str, style: int) -> str:
    if value is None or value == "":
        return ""
    if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
        return f'<c r="{place}"><v>{value}</v></c>'
    text = str(value)
    # The reader drops the apostrophes that guard Lockhorn's CSV, since people save that as xlsx.
    text = safe_cell(text) if text.startswith("'") else text
    if len(text) > _CELL_CHARACTERS:
        raise InputError(
            f"cell {place} has {len(text):,} characters, and xlsx holds {_CELL_CHARACTERS:,}; "
            "use CSV or JSONL"
        )
    text = escape(_NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text), {"\r": "&#13;"})
    content = f'<is><t xml:space="preserve">{text}</t></is>'
    return f'<c r="{place}" s="{style}" t="inlineStr">{content}</c>'


def _package(numbers: range) -> dict[str, str]:
    """The parts that tie the sheets together."""
    sheets = "".join(f'<sheet name="Sheet{n}" sheetId="{n}" r:id="rId{n}"/>' for n in numbers)
    parts = [
        *((f"worksheets/sheet{n}.xml", "worksheet") for n in numbers),
        ("styles.xml", "styles"),
    ]
    overrides = "".join(
        f'<Override PartName="/xl/{name}" ContentType="{_TYPE}.{kind}+xml"/>'
        for name, kind in [("workbook.xml", "sheet.main"), *parts]
    )
    return {
        "xl/styles.xml": _STYLES,
        "xl/workbook.xml": (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATION}">'
            f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": _relations(parts),
        "_rels/.rels": _relations([("xl/workbook.xml", "officeDocument")]),
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>'
        ),
    }


def _relations(parts: list[tuple[str, str]]) -> str:
    relations = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATION}/{kind}" Target="{name}"/>'
        for number, (name, kind) in enumerate(parts, 1)
    )
    namespace = f"{_SCHEMAS}/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{relations}</Relationships>'
