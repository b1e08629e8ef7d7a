"""Records on their way in, checked against each other and kept by paper."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Max, Min, QuerySet
from django.utils import timezone

from annotation.domain.batches import in_batches, short_write
from annotation.domain.importing import rows
from annotation.models import Import, ImportPart
from corpus.errors import InputError, Origin
from corpus.pairing import comment_key, content_key
from corpus.records import Pair, Paper, Review, Tag

_RECORDS_PER_WRITE = 500
# Keys are indexed, and PostgreSQL refuses long entries. A failure after publishing is too late.
_KEY_LENGTH, _NUMBER_LIMIT = 500, 2**31


@dataclass
class Arrivals:
    """Everything that an import holds for one paper."""

    papers: list[Paper] = field(default_factory=list)
    rows: list[Pair] = field(default_factory=list)


def checked(found: Iterable[Paper | Pair]) -> Iterator[Paper | Pair]:
    """Pass the records on, or raise `InputError` for what could not be merged later."""
    said: dict[int, tuple[int, Origin | None]] = {}
    is_empty = True
    for record in found:
        _check_sizes(record)
        _check_against_earlier(record, said)
        is_empty = False
        yield record
    if is_empty:
        raise InputError("There are no papers and no pairs in that input.")


def stage(owner: Import, found: Iterable[Paper | Pair], progress: Callable[[int], None]) -> int:
    """Store the records out of sight, and count them."""
    count = 0
    for batch in in_batches(checked(found), _RECORDS_PER_WRITE):
        by_paper = defaultdict(list)
        for record in batch:
            encoded = _encode(record)
            by_paper[encoded[0]].append(encoded)
        parts = [
            rows.new(ImportPart, owner=owner, paper=comment_key(paper), records=json.dumps(encoded))
            for paper, encoded in by_paper.items()
        ]
        with short_write():
            rows.insert(ImportPart, parts)
            Import.objects.filter(pk=owner.pk).update(touched_at=timezone.now())
        count += len(batch)
        progress(count)
    return count


@dataclass(frozen=True)
class Batch:
    """All that is staged for a few papers, by each paper's id."""

    arrivals: dict[str, Arrivals]
    parts: QuerySet[ImportPart]
    size: int

    def claim(self) -> bool:
        """Unstage it, with the study's row held, unless another process has merged some of it."""
        if self.parts.count() != self.size:
            return False
        self.parts.delete()
        return True


def next_batch(owner: Import, papers: int) -> Batch:
    first = set(owner.parts.order_by("id").values_list("paper", flat=True)[:papers])
    parts = owner.parts.filter(paper__in=first)
    found = sorted(parts.values_list("id", "records"))
    arrivals: dict[str, Arrivals] = defaultdict(Arrivals)
    for _, text in found:
        for encoded in json.loads(text):
            record, arrived = _decode(encoded), arrivals[encoded[0]]
            if isinstance(record, Paper):
                arrived.papers.append(record)
            else:
                arrived.rows.append(record)
    return Batch(arrivals, parts, len(found))


def parts_left(owner: Import) -> int:
    """About how many parts remain, without counting them; zero only if none does."""
    low = owner.parts.aggregate(id=Min("id"))["id"]
    return 0 if low is None else int(owner.parts.aggregate(id=Max("id"))["id"] - low + 1)


def _check_sizes(record: Paper | Pair) -> None:
    keys = {"the paper's id": record.id if isinstance(record, Paper) else record.paper_id}
    if isinstance(record, Pair):
        keys |= {"line_pair": record.line_pair, "annotator": record.annotator}
        if not 0 <= (record.pair_id or 0) < _NUMBER_LIMIT:
            raise InputError(f"pair_id {record.pair_id} is out of range", record.origin)
    for name, key in keys.items():
        if len(key) > _KEY_LENGTH:
            raise InputError(f"{name} is longer than {_KEY_LENGTH} characters", record.origin)


def _check_against_earlier(
    record: Paper | Pair, said: dict[int, tuple[int, Origin | None]]
) -> None:
    """Refuse two records that say different things of one paper, or of one person and pair."""
    if isinstance(record, Paper):
        # A later file may revise a paper, but one file must not hold two versions.
        subject: object = (record.id, record.origin and record.origin.file)
        claim, cause = (
            json.dumps(_encode(record)),
            f"paper “{record.id}” is here with other content",
        )
    elif record.label:
        address = (record.paper_id, record.pair_id, record.line_pair, content_key(record))
        subject, claim = (address, record.annotator), record.label
        cause = f"this pair has another label from {record.annotator or 'the same import'}"
    else:
        return
    earlier, origin = said.setdefault(hash(subject), (hash(claim), record.origin))
    if earlier != hash(claim):
        raise InputError(f"{cause}, at {origin}", record.origin)


def _encode(record: Paper | Pair) -> list[Any]:
    """A record's fields in order. This is stored, and an upgrade may find it half merged."""
    if isinstance(record, Pair):
        return [
            *(record.paper_id, record.hypothesis, record.premise, record.aspect),
            *(record.s1, record.s2, record.pair_id, record.line_pair),
            *(record.label, record.severity, record.annotator, record.extra),
        ]
    reviews = [
        [review.text, review.sentences, tag_rows(review), review.id, review.score, review.extra]
        for review in record.reviews
    ]
    described = (record.title, record.abstract, record.url, record.venue)
    return [record.id, reviews, *described, record.extra]


def _decode(fields: list[Any]) -> Paper | Pair:
    if isinstance(fields[1], str):
        return Pair(*fields)
    reviews = tuple(
        Review(text, sentences, None if tags is None else tuple(Tag(*tag) for tag in tags), *rest)
        for text, sentences, tags, *rest in fields[1]
    )
    return Paper(fields[0], reviews, *fields[2:])


def tag_rows(review: Review) -> list[list[Any]] | None:
    """A review's tags as the database holds them."""
    if review.tags is None:
        return None
    return [[tag.start, tag.end, tag.aspect, tag.sentiment] for tag in review.tags]
