"""ASAP-Review: three files a paper, and a file of tags for them all."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from corpus import values
from corpus.errors import Origin
from corpus.files.spool import Spool
from corpus.readers import alignment
from corpus.readers.context import Context
from corpus.readers.forms import review_from_form
from corpus.readers.papers import review_from
from corpus.records import Paper, Review

_SAME_REVIEW = 0.8


def part_of(fields: dict[str, Any], origin: Origin) -> str | None:
    """Which of a paper's parts a record is, if it is ASAP-Review's at all."""
    if "id" not in fields:
        return None
    if "reviews" in fields:
        reviews = [values.by_key(review) for review in values.objects(fields["reviews"])]
        is_described = "title" in fields or "abstract" in fields
        has_prose = any("review" in review and "text" not in review for review in reviews)
        is_empty = not reviews and not is_described and "_review.json" in origin.file.lower()
        return "review" if has_prose or is_empty else None
    if "labels" in fields:
        return "tags"
    if "hasreview" in fields or "hascontent" in fields:
        return "paper"
    return "content" if isinstance(fields.get("metadata"), dict) and "name" in fields else None


class Asap:
    """Gathers the parts, which may come in any order, and joins them at the end."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.spool: Spool[tuple[str, Paper]] = Spool()

    def add(self, part: str, fields: dict[str, Any], origin: Origin) -> None:
        paper_id = values.identifier(fields["id"], "the paper's id")
        described = values.by_key(fields["metadata"]) if part == "content" else fields
        extra = {"decision": values.text(fields["decision"])} if fields.get("decision") else {}
        paper = Paper(
            id=paper_id,
            reviews=tuple(self._reviews(part, fields)),
            title=values.text(described.get("title")).strip(),
            abstract=values.text(described.get("abstracttext", fields.get("abstract"))).strip(),
            url=values.link(fields.get("url")),
            venue=_venue(paper_id) or values.text(fields.get("conference")),
            extra=extra,
            origin=origin,
        )
        self.spool.add(paper_id, (part, paper))
        if meta_review := values.text(fields.get("metareview")):
            self.spool.add(paper_id, ("meta", replace(paper, reviews=(Review(meta_review),))))

    def papers(self) -> Iterator[Paper]:
        for _, parts in self.spool.groups():
            yield self._joined(parts)

    def _reviews(self, part: str, fields: dict[str, Any]) -> Iterator[Review]:
        if part == "tags":
            yield review_from(
                {"text": fields.get("text"), "labels": fields["labels"]}, self._context
            )
        for entry in values.objects(fields.get("reviews")):
            form = sorted(values.by_key(entry).items())
            if (review := review_from_form(form, self._context, prose=["review"])).text:
                yield review
            else:
                self._context.warn_once(f"left out an empty review of {values.shown(fields['id'])}")

    def _joined(self, parts: Iterator[tuple[str, Paper]]) -> Paper:
        found: dict[str, Paper] = {}
        tagged: dict[str, Review] = {}
        for part, paper in parts:
            found[part] = paper
            if part == "tags":
                tagged[paper.reviews[0].text] = paper.reviews[0]
                self._context.check_review_count(paper, len(tagged))
        # The content file's title is read from the PDF, so it is the last resort.
        best = [found[part] for part in ("review", "paper", "content", "tags") if part in found]
        reviews = list(found["review"].reviews) if "review" in found else []
        self._context.check_review_count(best[0], len(reviews))
        meta = alignment.letters(found["meta"].reviews[0].text) if "meta" in found else None
        for copy in tagged.values():
            if alignment.letters(copy.text) == meta or _tag(reviews, copy):
                continue
            if "review" in found:
                self._context.warn_once(
                    f"{found['tags'].origin}: a tagged review of {best[0].id} is not in its "
                    "review file, so it was added as another review"
                )
            reviews.append(copy)
        described = {
            name: next((getattr(paper, name) for paper in best if getattr(paper, name)), "")
            for name in ("title", "abstract", "url", "venue")
        }
        extra = {name: value for paper in best for name, value in paper.extra.items()}
        return Paper(best[0].id, tuple(reviews), **described, extra=extra, origin=best[0].origin)


def _tag(reviews: list[Review], copy: Review) -> bool:
    """Give a tokenised copy's tags to the review that it was made from, if that is here."""
    untagged = [index for index, review in enumerate(reviews) if review.tags is None]
    letters = alignment.letters(copy.text)
    index = next((i for i in untagged if alignment.letters(reviews[i].text) == letters), None)
    if index is None:
        alike = ((alignment.likeness(copy.text, reviews[i].text), i) for i in untagged)
        likeness, index = max(alike, default=(0.0, 0))
        if likeness < _SAME_REVIEW:
            return False
    tags = alignment.moved(copy.tags or (), copy=copy.text, original=reviews[index].text)
    reviews[index] = replace(reviews[index], tags=tuple(tags))
    return True


def _venue(paper_id: str) -> str:
    match = re.fullmatch(r"([A-Za-z]+)_(\d{4})_\d+", paper_id)
    return f"{match[1]} {match[2]}" if match else ""
