"""Experts correcting a review's tags, and what that does to the pairs.

A pair that rested on a removed tag is withdrawn if nobody has met it. Otherwise it is excluded by
a decision, which keeps its labels, and which putting the tag back or reopening the pair undoes.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.domain import access, audit, jobs, key_words, settling
from annotation.domain.errors import NotFoundError, RuleError
from annotation.domain.importing import merging
from annotation.models import (
    Claim,
    Comment,
    Decision,
    Label,
    Lease,
    Member,
    Pair,
    Paper,
    Provenance,
    Review,
    Role,
)
from annotation.models.suggestions import TagExclusion
from annotation.models.training import DrawnPair
from corpus.records import ASPECTS, SENTIMENTS, SUMMARY, Span, Tag
from corpus.sentences import split_sentences

KINDS = [*((aspect, sentiment) for aspect in ASPECTS for sentiment in SENTIMENTS), (SUMMARY, "")]
_REASON = "Excluded, since a comment's aspect or sentiment was wrong."


@dataclass(frozen=True)
class Outcome:
    """How many pairs a correction changed. `made` includes withdrawn ones that came back."""

    made: int = 0
    withdrawn: int = 0
    excluded: int = 0
    restored: int = 0

    def __str__(self) -> str:
        counts = [f"{count:,} {name}" for name, count in vars(self).items() if count]
        return f"Pairs: {', '.join(counts)}." if counts else "No pair changed."


def find_review(member: Member, review_id: int) -> Review:
    access.require(member, Role.EXPERT)
    reviews = Review.objects.filter(access.not_barred(member), paper__study=member.study)
    review = reviews.filter(pk=review_id).select_related("paper").first()
    if review is None:
        raise NotFoundError("There is no such review in this study.")
    return review


def current_version(review: Review) -> Review:
    return Review.objects.get(paper=review.paper_id, position=review.position, current=True)


def sentences_of(review: Review) -> list[Span]:
    return [(start, end) for start, end in review.sentences or split_sentences(review.text)]


def tags_of(review: Review) -> list[Tag]:
    return [Tag(*row) for row in review.tags or ()]


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


@transaction.atomic
def correct_tags(
    member: Member, review_id: int, *, add: Collection[Tag] = (), remove: Collection[Tag] = ()
) -> Outcome:
    """Add and remove tags, leaving the rest, so that two experts' corrections both stand."""
    access.lock_study(member.study)
    review = find_review(member, review_id)
    if not review.current:
        raise RuleError("This review has been revised. Correct the tags of its latest version.")
    for tag in add:
        if (tag.aspect, tag.sentiment) not in KINDS:
            raise RuleError("A tag needs a known aspect and sentiment.")
        if not 0 <= tag.start < tag.end <= len(review.text):
            raise RuleError("A tag must lie within its review.")
    return _retag(member, review, add=add, remove=remove, wrong=[])


def correct_comment(
    member: Member, comment: Comment, *, wrong: tuple[str, str], right: tuple[str, str] | None
) -> Outcome:
    """Swap one (aspect, sentiment) of a comment for another, or none. Hold the study's row."""
    pairs = list(pairs_resting_on(comment, *wrong).values_list("pk", flat=True))
    review = comment.review and current_version(comment.review)
    span = _span_in(review, comment) if review else None
    # One tag on an untagged review would make it pass for tagged, so only its pairs change.
    if review is None or review.tags is None or span is None:
        return Outcome(excluded=_exclude(member, _locked(comment.paper).filter(pk__in=pairs)))
    remove = _backing(tags_of(review), span, *wrong)
    add = [Tag(*span, *right)] if right and not _backing(tags_of(review), span, *right) else []
    return _retag(member, review, add=add, remove=remove, wrong=pairs)


def pairs_resting_on(comment: Comment, aspect: str, sentiment: str) -> QuerySet[Pair]:
    """The pairs in play that give the comment this aspect and sentiment."""
    sides = Q(first=comment, first_sentiment=sentiment) | Q(
        second=comment, second_sentiment=sentiment
    )
    pairs = Pair.objects.filter(sides, paper=comment.paper_id, aspect=aspect)
    return pairs.exclude(state__in=[Pair.State.WITHDRAWN, Pair.State.EXCLUDED])


def _retag(
    member: Member,
    review: Review,
    *,
    add: Collection[Tag],
    remove: Collection[Tag],
    wrong: list[int],
) -> Outcome:
    before = tags_of(review)
    kept = dict.fromkeys([*(tag for tag in before if tag not in remove), *add])
    after = sorted(kept, key=lambda tag: tag.start)
    pairs = _locked(review.paper)
    listed = list(pairs.prefetch_related("first__review", "second__review"))
    wrong = wrong + [
        pair.pk
        for pair in listed
        if _is_backed(pair, review, before) and not _is_backed(pair, review, after)
    ]
    review.tags = [[tag.start, tag.end, tag.aspect, tag.sentiment] for tag in after]
    review.tag_source = Review.TagSource.EXPERT
    review.extra = key_words.without_stale(review.extra, before, after)
    review.save(update_fields=["tags", "tag_source", "extra"])

    # A pair that was ever served or drawn for gold may still be answered from an open tab,
    # which would bring a merely withdrawn one back.
    tables = (Lease, DrawnPair, Label, Decision)
    met = [Exists(table.objects.filter(pair=OuterRef("pk"))) for table in tables]
    excluded = _exclude(member, pairs.filter(Q(*met, named=True, _connector=Q.OR), pk__in=wrong))
    restored = _restore(member, review, listed, before)
    made = merging.refresh_pairs(member.study, [review.paper])
    was = {pair.pk for pair in listed if pair.withdrawn}
    now = set(pairs.filter(withdrawn=True).values_list("pk", flat=True))
    outcome = Outcome(made + len(was - now), len(now - was), excluded, restored)
    if outcome.made:
        jobs.request(member.study, "refit")
    added, removed = len(set(after) - set(before)), len(set(before) - set(after))
    where = f"paper {review.paper.key}, review {review.position + 1}"
    audit.record(member, "corrected tags", f"{where}: {added} added, {removed} removed. {outcome}")
    return outcome


def _locked(paper: Paper) -> QuerySet[Pair]:
    return Pair.objects.select_for_update(no_key=True).filter(paper=paper).order_by("pk")


def _exclude(member: Member, pairs: QuerySet[Pair]) -> int:
    in_play = list(pairs.exclude(state__in=[Pair.State.WITHDRAWN, Pair.State.EXCLUDED]))
    for pair in in_play:
        replaced = pair.decisions.filter(current=True).first()
        decision = Decision(
            pair=pair,
            member=member,
            value=Decision.Outcome.EXCLUDED,
            reason=_REASON,
            provenance=Provenance.EXPERT,
        )
        settling.replace_decision(decision)
        TagExclusion.objects.create(decision=decision, replaced=replaced)
        pair.leases.filter(state=Lease.State.HELD).update(state=Lease.State.RELEASED)
        Claim.objects.filter(pair=pair).delete()
        audit.record(member, "excluded a pair", "a tag was wrong", pair=pair)
    return len(in_play)


def _restore(member: Member, review: Review, pairs: list[Pair], before: list[Tag]) -> int:
    """Lift the exclusions of the pairs that this correction gave back their last missing tag."""
    reviews = list(review.paper.reviews.filter(current=True))
    whole = {
        pair.pk: pair
        for pair in pairs
        if pair.state == Pair.State.EXCLUDED
        and not _is_backed(pair, review, before)
        and all(_is_backed(pair, each, tags_of(each)) for each in reviews)
    }
    standing = TagExclusion.objects.filter(decision__pair__in=list(whole), decision__current=True)
    lifted = list(standing.select_related("decision"))
    for exclusion in lifted:
        Decision.objects.filter(pk=exclusion.decision_id).update(current=False)
        if exclusion.replaced_id:
            Decision.objects.filter(pk=exclusion.replaced_id).update(current=True)
        pair = whole[exclusion.decision.pair_id]
        settling.settle(pair)
        audit.record(member, "restored a pair", "its tag was put back", pair=pair)
    return len(lifted)


def _is_backed(pair: Pair, review: Review, tags: list[Tag]) -> bool:
    """Whether these tags agree with the pair, as far as it has a comment in this review."""
    sides = ((pair.first, pair.first_sentiment), (pair.second, pair.second_sentiment))
    return all(
        _backing(tags, span, pair.aspect, sentiment)
        for comment, sentiment in sides
        if (span := _span_in(review, comment))
    )


def _backing(tags: Iterable[Tag], span: Span, aspect: str, sentiment: str) -> list[Tag]:
    return [
        tag
        for tag in tags
        if (tag.aspect, tag.sentiment) == (aspect, sentiment)
        and overlap(span, (tag.start, tag.end))
    ]


def _span_in(review: Review, comment: Comment) -> Span | None:
    """Where the comment is in the review. It may have been taken from an earlier version."""
    if comment.review is None or comment.review.position != review.position:
        return None
    if comment.review == review:
        return comment.start, comment.end
    text = comment.review.text[comment.start : comment.end]
    start = review.text.find(text)
    return (start, start + len(text)) if start >= 0 else None
