"""A paper's pairs, from its tags and from pairs files, each stored once."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Sequence

from annotation.domain.importing import identity, verdicts
from annotation.domain.importing.draft import Draft, PairDraft, PaperDraft
from annotation.domain.importing.placing import Placement, place
from annotation.models import Pair, ReviewPair
from corpus import records
from corpus.pairing import candidates, content_key, normalise, review_pairs
from corpus.splits import TRAIN

Arrival = tuple[records.Pair, Placement | None]


def pair_from_tags(draft: Draft, paper: PaperDraft) -> None:
    """Make every review pair and candidate pair, and withdraw unlabelled ones whose tags went."""
    for reviews in review_pairs(len(paper.current_reviews)).values():
        if reviews not in paper.review_pairs:
            number = len(paper.review_pairs) + 1
            paper.review_pairs[reviews] = draft.add(
                ReviewPair, paper=paper.row, number=number, first=reviews[0], second=reviews[1]
            )
            draft.counts["review pairs"] += 1
    for pair in paper.all_pairs:
        if pair.row.review_pair is None and (placement := place(paper, _record(pair.row))):
            _set_comments(draft, paper, pair.row, _record(pair.row), placement)

    arrivals = list(_candidates(paper))
    earlier, tagged = {id(pair) for pair in paper.all_pairs}, set()
    for (record, placement), pair in zip(
        arrivals, _store(draft, paper, arrivals, named=False), strict=True
    ):
        tagged.add(id(pair))
        if _follows_tags(pair) and id(pair) in earlier:
            _readdress(draft, paper, pair.row, record, placement)
    for pair in paper.all_pairs:
        if draft.change(pair.row, withdrawn=_follows_tags(pair) and id(pair) not in tagged):
            verdicts.resettle(draft, pair)


def pair_from_rows(
    draft: Draft, paper: PaperDraft, rows: Sequence[records.Pair]
) -> list[tuple[records.Pair, PairDraft]]:
    """Find or make the pair of each row."""
    addresses = [(content_key(row), row.pair_id, row.line_pair) for row in rows]
    distinct: dict[tuple[str, int | None, str], Arrival] = {}
    for address, row in zip(addresses, rows, strict=True):
        if address not in distinct:
            distinct[address] = (row, place(paper, row))
    stored = _store(draft, paper, list(distinct.values()), named=True)
    for (record, placement), pair in zip(distinct.values(), stored, strict=True):
        if not pair.row.named:
            # From now on the file's own text and address are the ones exported.
            if not pair.labels:
                _readdress(draft, paper, pair.row, record, placement)
            draft.change(pair.row, named=True)
            if draft.change(pair.row, withdrawn=False):
                verdicts.resettle(draft, pair)
    pairs = dict(zip(distinct, stored, strict=True))
    return [(row, pairs[address]) for address, row in zip(addresses, rows, strict=True)]


def mark_automatic(draft: Draft, paper: PaperDraft) -> None:
    reviews = paper.current_reviews
    paired = {id(pair.row.review_pair) for pair in paper.all_pairs if not pair.row.withdrawn}
    for couple in paper.review_pairs.values():
        tagged = all(
            reviews[position].tags is not None for position in (couple.first, couple.second)
        )
        draft.change(couple, automatic=tagged and id(couple) not in paired)


def _follows_tags(pair: PairDraft) -> bool:
    return not (pair.row.named or pair.labels or pair.decisions)


def _candidates(paper: PaperDraft) -> Iterator[Arrival]:
    rows = paper.current_reviews
    reviews = tuple(
        records.Review(row.text, tags=tuple(records.Tag(*tag) for tag in row.tags or ()))
        for row in rows
    )
    for found in candidates(records.Paper(paper.row.key, reviews)):
        couple = paper.review_pairs[found.first_review, found.second_review]
        record = dataclasses.replace(
            found.pair,
            pair_id=couple.number,
            hypothesis=normalise(found.pair.hypothesis),
            premise=normalise(found.pair.premise),
        )
        first = (rows[found.first_review], (found.first_tag.start, found.first_tag.end))
        second = (rows[found.second_review], (found.second_tag.start, found.second_tag.end))
        yield record, Placement(couple, first, second)


def _store(
    draft: Draft, paper: PaperDraft, arrivals: Sequence[Arrival], *, named: bool
) -> list[PairDraft]:
    """The stored pair for each arrival, made if there is none."""
    keys = [content_key(record) for record, _ in arrivals]
    twins = defaultdict(list)
    for index, key in enumerate(keys):
        if key in paper.pairs:
            twins[key].append(index)
    found = {}
    for key, indexes in twins.items():
        stored = paper.pairs[key]
        arriving = [
            _address(record.pair_id, record.line_pair, at.review_pair if at else None, named)
            for record, at in (arrivals[index] for index in indexes)
        ]
        known = [
            _address(p.row.number, p.row.line_pair, p.row.review_pair, p.row.named) for p in stored
        ]
        for new, old in identity.match(arriving, known).items():
            found[indexes[new]] = stored[old]
    return [
        found.get(index) or _add(draft, paper, key, *arrivals[index], named=named)
        for index, key in enumerate(keys)
    ]


def _address(
    number: int | None, line_pair: str, couple: ReviewPair | None, named: bool
) -> identity.Address:
    reviews = frozenset((couple.first, couple.second)) if couple else None
    return identity.Address(number, line_pair, reviews, named)


def _add(
    draft: Draft,
    paper: PaperDraft,
    key: str,
    record: records.Pair,
    placement: Placement | None,
    *,
    named: bool,
) -> PairDraft:
    quota = draft.study.labels_per_pair
    row = draft.add(
        Pair,
        study=draft.study,
        paper=paper.row,
        aspect=record.aspect,
        key=key,
        number=record.pair_id,
        line_pair=record.line_pair,
        named=named,
        quota=quota,
        needed=quota,
        held_out=paper.row.split != TRAIN,
        priority=paper.draw,
        **_comments(draft, paper, record, placement),
    )
    pair = PairDraft(row)
    paper.pairs[key].append(pair)
    draft.counts["pairs"] += 1
    return pair


def _readdress(
    draft: Draft, paper: PaperDraft, row: Pair, record: records.Pair, placement: Placement | None
) -> None:
    number = row.number if record.pair_id is None else record.pair_id
    line_pair = record.line_pair or row.line_pair
    if all((p.row.number, p.row.line_pair) != (number, line_pair) for p in paper.pairs[row.key]):
        draft.change(row, number=number, line_pair=line_pair)
    if placement and (placement.review_pair is row.review_pair or record.pair_id is not None):
        _set_comments(draft, paper, row, record, placement)


def _set_comments(
    draft: Draft, paper: PaperDraft, row: Pair, record: records.Pair, placement: Placement
) -> None:
    draft.change(row, **_comments(draft, paper, record, placement))


def _comments(
    draft: Draft, paper: PaperDraft, record: records.Pair, placement: Placement | None
) -> dict[str, object]:
    first, second = (placement.first, placement.second) if placement else ((None, (0, 0)),) * 2
    return {
        "review_pair": placement and placement.review_pair,
        "first": draft.comment(paper, record.hypothesis, *first),
        "second": draft.comment(paper, record.premise, *second),
        "first_sentiment": record.s1,
        "second_sentiment": record.s2,
    }


def _record(row: Pair) -> records.Pair:
    texts = (row.first.text, row.second.text)
    sentiments = (row.first_sentiment, row.second_sentiment)
    return records.Pair("", *texts, row.aspect, *sentiments, row.number, row.line_pair)
