"""Papers from formats that give one review at a time, in any order."""

import itertools
from collections import Counter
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
            yield self._joined(pieces)

    def _joined(self, pieces: Iterator[Paper]) -> Paper:
        paper = next(pieces)
        reviews: dict[str | tuple[str, int], Review] = {}
        # Two rows with one text are two reviews, unless they are from two copies of a file.
        seen: Counter[tuple[str, str]] = Counter()
        for piece in itertools.chain([paper], pieces):
            self._check_same_paper(paper, piece)
            for review in piece.reviews:
                place = (piece.origin.file if piece.origin else "", review.text)
                seen[place] += 1
                self._warn_if_replaced(reviews.get(review.id), review, piece)
                reviews[review.id or (review.text, seen[place])] = review
            self._context.check_review_count(piece, len(reviews))
            paper = replace(
                paper,
                title=paper.title or piece.title,
                abstract=paper.abstract or piece.abstract,
                url=paper.url or piece.url,
                venue=paper.venue or piece.venue,
            )
        return replace(paper, reviews=tuple(reviews.values()))

    def _warn_if_replaced(self, earlier: Review | None, review: Review, piece: Paper) -> None:
        if earlier and earlier.text != review.text:
            self._context.warn_once(
                f"{piece.origin}: review {review.id} of paper {piece.id} came before with "
                "other text, which this replaces"
            )

    def _check_same_paper(self, paper: Paper, piece: Paper) -> None:
        if paper.title and piece.title and key(paper.title) != key(piece.title):
            cause = f"paper {paper.id} has another title in {paper.origin}"
            if paper.origin and piece.origin and paper.origin.file != piece.origin.file:
                advice = "if they are two papers, give them different ids or separate studies"
                raise InputError(f"{cause}; {advice}", piece.origin)
            self._context.warn_once(f"{piece.origin}: {cause}, which is kept")
