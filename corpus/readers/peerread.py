"""PeerRead's review files."""

from pathlib import PurePath
from typing import Any

from corpus import values
from corpus.errors import Origin
from corpus.pairing import comment_key
from corpus.readers.context import Context
from corpus.readers.forms import review_from_form
from corpus.records import Paper, Review


class PeerRead:
    """Each of its venues numbers its papers from 1, so this remembers the ids that are taken."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._titles: dict[str, str] = {}

    def paper(self, record: dict[str, Any], origin: Origin) -> Paper:
        fields = values.by_key(record)
        title = values.text(fields.get("title")).strip()
        paper_id = values.identifier(fields.get("id", PurePath(origin.file).stem), "the id")
        paper = Paper(
            id=self._distinct(paper_id, title, origin),
            reviews=self._reviews(values.objects(fields.get("reviews"))),
            title=title,
            abstract=values.text(fields.get("abstract")).strip(),
            venue=values.text(fields.get("conference")).removesuffix(" conference submission"),
            extra=values.clean_json(
                {"accepted": fields["accepted"]} if "accepted" in fields else {}
            ),
            origin=origin,
        )
        self._context.check_review_count(paper, len(paper.reviews))
        return paper

    def _distinct(self, paper_id: str, title: str, origin: Origin) -> str:
        digest = comment_key(title)[:8]
        if self._titles.setdefault(paper_id, digest) == digest:
            return paper_id
        self._context.warn_once(
            f"{origin}: another paper has the id {paper_id}, so this one is {paper_id}-{digest}"
        )
        return f"{paper_id}-{digest}"

    def _reviews(self, listed: list[dict[str, Any]]) -> tuple[Review, ...]:
        entries = [values.by_key(entry) for entry in listed]
        entries = [entry for entry in entries if not values.is_true(entry.pop("is_meta_review", 0))]
        # A forum mixes in questions and replies, which have no score. NIPS's files have neither.
        if any("recommendation" in entry or "other_keys" in entry for entry in entries):
            entries = [entry for entry in entries if "recommendation" in entry]
        reviews = (
            review_from_form(sorted(entry.items()), self._context, prose=["comments"])
            for entry in entries
        )
        once = {(review.text, review.score): review for review in reviews if review.text}
        return tuple(once.values())
