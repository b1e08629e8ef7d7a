"""Papers from formats that give one review at a time, in any order."""

from collections.abc import Iterator
from dataclasses import replace

from corpus.errors import InputError
from corpus.files.spool import Spool
from corpus.readers.context import Context
from corpus.records import Paper, Review
from corpus.values import key


class Gathered:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.spool: Spool[Paper] = Spool()

    def add(self, piece: Paper | None) -> None:
        """Take what one row or one block of text says of a paper."""
        if piece:
            self.spool.add(piece.id, piece)

    def papers(self) -> Iterator[Paper]:
        for _, pieces in self.spool.groups():
            paper = next(pieces)
            reviews = self._with_reviews({}, paper)
            for piece in pieces:
                self._check_same_paper(paper, piece)
                reviews = self._with_reviews(reviews, piece)
                paper = replace(
                    paper,
                    title=paper.title or piece.title,
                    abstract=paper.abstract or piece.abstract,
                    url=paper.url or piece.url,
                    venue=paper.venue or piece.venue,
                )
            yield replace(paper, reviews=tuple(reviews.values()))

    def _with_reviews(self, reviews: dict[str, Review], piece: Paper) -> dict[str, Review]:
        for review in piece.reviews:
            earlier = reviews.get(review.id)
            if earlier and earlier.text != review.text:
                self._context.warn_once(
                    f"{piece.origin}: review {review.id} of paper {piece.id} came before with "
                    "other text, which this replaces"
                )
            reviews[review.id or review.text] = review
        self._context.check_review_count(piece, len(reviews))
        return reviews

    def _check_same_paper(self, paper: Paper, piece: Paper) -> None:
        if paper.title and piece.title and key(paper.title) != key(piece.title):
            cause = f"paper {paper.id} has another title in {paper.origin}"
            if paper.origin and piece.origin and paper.origin.file != piece.origin.file:
                advice = "if they are two papers, give them different ids or separate studies"
                raise InputError(f"{cause}; {advice}", piece.origin)
            self._context.warn_once(f"{piece.origin}: {cause}, which is kept")
