"""A spreadsheet with one review a row, which HotCRP's CSV also is."""

import re
from dataclasses import replace

from corpus import values
from corpus.columns import Columns, mapped
from corpus.errors import InputError, Origin
from corpus.pairing import comment_key
from corpus.readers.context import Context
from corpus.readers.forms import names_prose, review_from_form
from corpus.records import Paper, Review

# HotCRP's `review` column holds a name such as 12A, or nothing if the review is unsubmitted.
_HOTCRP_NAME = re.compile(r"#?(?:\d+[A-Z]{1,2}|\d+r\d+|[A-Z]|R?\d+)?")
_NUMBERED_REVIEW = re.compile(r"review_?(?:text_)?\d{1,2}")
# Beside a column of whole reviews, one called Remarks or Comments may well be the chair's own.
_SURELY_A_PART = re.compile(r"summary|strength|weakness|pros|cons$|question|limitation|authors?$")
_EXCEL_CELL = 32_767


class ReviewRows:
    """Reads the rows under one header."""

    def __init__(self, columns: Columns, origin: Origin, context: Context) -> None:
        self._context = context
        self._columns = columns
        given = {values.key(name) for name in mapped(context.options.columns, "text")}
        self._chosen = [name for name in columns.names if values.key(name) in given]
        self._numbered = [n for n in columns.others if _NUMBERED_REVIEW.fullmatch(values.key(n))]
        self._parts = [name for name in columns.others if names_prose(name)]
        self._ids_by_title: dict[str, str] = {}
        # A summary alone is likelier to be the paper's own than a review.
        has_parts = any(values.key(name) != "summary" for name in self._parts)
        needed = [] if self._numbered or has_parts else ["text"]
        # A title serves as an id, but only in a table that is otherwise understood.
        if "title" not in columns.matched or (needed and "text" not in columns.matched):
            needed.insert(0, "paper_id")
        columns.require(needed, kind="reviews", origin=origin)

    def piece(self, row: dict[str, str], origin: Origin) -> Paper | None:
        """What one row says of its paper, if anything."""
        if "text" in self._columns.matched and self._columns.matched["text"] not in row:
            raise InputError(
                "this row ends before its review; put quotes around text of many lines"
            )
        fields = {field: row.get(name, "").strip() for field, name in self._columns.matched.items()}
        paper = Paper(
            id=self._paper_id(fields, origin),
            title=fields.get("title", ""),
            abstract=fields.get("abstract", ""),
            url=values.link(fields.get("url")),
            venue=fields.get("venue", ""),
            origin=origin,
        )
        reviews = [review for review in self._reviews(row, fields) if review.text]
        for review in reviews:
            values.refuse_formula_error(review.text, "the review")
        if not reviews:
            self._context.warn_once(f"{origin}: this row has no review text")
        if any(len(cell) == _EXCEL_CELL for cell in row.values()):
            self._context.warn_once(
                f"{origin}: a cell is as long as Excel allows, so it may be cut"
            )
        return replace(paper, reviews=tuple(reviews)) if reviews or paper.title else None

    def _paper_id(self, fields: dict[str, str], origin: Origin) -> str:
        title = " ".join(fields.get("title", "").split())
        if "paper_id" not in fields:
            self._context.warn_once(f"{origin.file}: there is no paper_id, so titles stand in")
            return values.identifier(title if len(title) <= 200 else comment_key(title), "title")
        paper_id = values.identifier(
            None if values.is_missing(fields["paper_id"]) else fields["paper_id"], "paper_id"
        )
        column = self._columns.matched["paper_id"]
        is_guess = values.key(column) == "id" and "paper_id" not in self._context.options.columns
        if is_guess and title and self._ids_by_title.setdefault(title, paper_id) != paper_id:
            raise InputError(
                f"this title came before with another {column}, so that column may number the "
                "reviews; say which column names the paper, as in --column paper_id=title"
            )
        return paper_id

    def _reviews(self, row: dict[str, str], fields: dict[str, str]) -> list[Review]:
        if self._numbered and "text" not in fields:
            return [
                review_from_form([("text", row.get(name))], self._context, prose=["text"])
                for name in self._numbered
            ]
        text_column = self._columns.matched.get("text")
        review_id = fields.get("review_id", "")
        parts = [name for name in self._parts if _SURELY_A_PART.search(values.key(name))]
        prose: list[str] | None = self._chosen or [*parts, text_column or ""]
        names = [n for n in self._columns.names if n in self._columns.others or n == text_column]
        if text_column is None:
            prose = None
        elif not self._chosen and self._is_hotcrp(text_column, fields["text"]):
            prose, review_id = None, fields["text"].lstrip("#")
            names.remove(text_column)
        form = [(name, row.get(name)) for name in names]
        if not values.is_missing(fields.get("score", "")):
            form.append(("score", fields["score"]))
        return [review_from_form(form, self._context, id=review_id, prose=prose)]

    def _is_hotcrp(self, column: str, cell: str) -> bool:
        if values.key(column) != "review" or not self._columns.others:
            return False
        return bool(_HOTCRP_NAME.fullmatch(cell) and (cell or self._parts))
