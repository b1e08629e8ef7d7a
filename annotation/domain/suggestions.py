"""Annotators flag wrong tags and propose missed pairs; experts confirm or reject them."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.domain import access, audit, jobs, retagging
from annotation.domain.answers import checked_text
from annotation.domain.errors import NotFoundError, RuleError
from annotation.domain.importing import pairing
from annotation.domain.importing.draft import Draft
from annotation.domain.queue import leases
from annotation.models import Comment, Lease, Member, Pair, Review, Role
from annotation.models.suggestions import Suggestion
from corpus import records
from corpus.pairing import normalise
from corpus.records import ASPECTS, SENTIMENTS, Span

OPPOSITE = {"positive": "negative", "negative": "positive"}


@transaction.atomic
def flag(
    member: Member, token: UUID, *, side: int, aspect: str, sentiment: str, note: str = ""
) -> Suggestion:
    """Say what comment 1 or 2 of a served pair should carry. An empty aspect means no tag."""
    pair = _lease(member, token).pair
    sides = {1: (pair.first, pair.first_sentiment), 2: (pair.second, pair.second_sentiment)}
    if side not in sides:
        raise RuleError("Choose one of the two comments.")
    comment, shown = sides[side]
    if aspect:
        _check_tag(aspect, sentiment)
    if (aspect, sentiment) == (pair.aspect, shown):
        raise RuleError("That is the tag that it has. Change the aspect or the sentiment.")
    return _suggest(
        member,
        Suggestion.Kind.FLAG,
        comment,
        note=note,
        pair=pair,
        aspect=pair.aspect,
        sentiment=shown,
        new_aspect=aspect,
        new_sentiment=sentiment if aspect else "",
    )


def reviews_of(pair: Pair) -> list[Review]:
    """The latest versions of the pair's two reviews, in order. Empty if they are not known."""
    couple = pair.review_pair
    positions = [couple.first, couple.second] if couple else []
    return list(
        pair.paper.reviews.filter(current=True, position__in=positions).order_by("position")
    )


@transaction.atomic
def propose(
    member: Member,
    token: UUID,
    *,
    spans: Sequence[Span],
    aspect: str,
    sentiment: str,
    note: str = "",
) -> Suggestion:
    """Propose a sentence of each of `reviews_of` a served pair. `sentiment` is the first's."""
    reviews = reviews_of(_lease(member, token).pair)
    if not reviews:
        raise RuleError("This pair came without its reviews, so there is nothing to pick from.")
    _check_tag(aspect, sentiment)
    picks = list(zip(reviews, spans, strict=False))
    if len(spans) != 2 or any(span not in retagging.sentences_of(r) for r, span in picks):
        raise RuleError("Pick one sentence from each review.")
    comment, other = (_comment(review, span) for review, span in picks)
    if _existing(comment, other, aspect, sentiment):
        raise RuleError("The study already has that pair.")
    kind = Suggestion.Kind.PROPOSAL
    return _suggest(
        member, kind, comment, note=note, other=other, aspect=aspect, sentiment=sentiment
    )


def own(member: Member) -> QuerySet[Suggestion]:
    """The annotator's suggestions, latest first."""
    access.require(member, Role.ANNOTATOR)
    return _visible(member).filter(member=member).order_by("-id")


def waiting(expert: Member) -> QuerySet[Suggestion]:
    access.require(expert, Role.EXPERT)
    return _visible(expert).filter(state=Suggestion.State.PENDING).order_by("id")


def decided(expert: Member) -> QuerySet[Suggestion]:
    access.require(expert, Role.EXPERT)
    return _visible(expert).exclude(state=Suggestion.State.PENDING).order_by("-decided_at", "-id")


@transaction.atomic
def confirm(expert: Member, suggestion_id: int, *, reason: str = "") -> retagging.Outcome:
    """Carry a suggestion out. Other people's suggestions of the same are confirmed with it."""
    suggestion = _lock(expert, suggestion_id)
    same = ("comment", "other", "aspect", "sentiment", "new_aspect", "new_sentiment")
    twins = waiting(expert).filter(**{name: getattr(suggestion, name) for name in same})
    if suggestion.other:
        pair, made = _make_pair(suggestion, suggestion.other)
        twins.update(pair=pair)
        outcome = retagging.Outcome(made=made)
    else:
        wrong = (suggestion.aspect, suggestion.sentiment)
        right = (suggestion.new_aspect, suggestion.new_sentiment) if suggestion.new_aspect else None
        outcome = retagging.correct_comment(expert, suggestion.comment, wrong=wrong, right=right)
    for each in twins:
        _close(expert, each, Suggestion.State.CONFIRMED, reason)
    return outcome


@transaction.atomic
def reject(expert: Member, suggestion_id: int, *, reason: str) -> None:
    suggestion = _lock(expert, suggestion_id)
    if not checked_text(reason):
        raise RuleError("Give a reason for rejecting it. The annotator reads it.")
    _close(expert, suggestion, Suggestion.State.REJECTED, reason)


def _lease(member: Member, token: UUID) -> Lease:
    # Holding the member's row keeps a double click from making two suggestions.
    member = access.lock(member)
    lease = leases.find_lease(member, token)
    if member.paused:
        raise RuleError("An admin has paused your work, so you cannot make suggestions for now.")
    return lease


def _check_tag(aspect: str, sentiment: str) -> None:
    if aspect not in ASPECTS or sentiment not in SENTIMENTS:
        raise RuleError("Choose one of the aspects, and a positive or negative sentiment.")


def _suggest(
    member: Member, kind: Suggestion.Kind, comment: Comment, *, note: str, **what: Any
) -> Suggestion:
    suggestion, _ = Suggestion.objects.update_or_create(
        study=member.study,
        paper=comment.paper,
        member=member,
        kind=kind,
        comment=comment,
        state=Suggestion.State.PENDING,
        defaults={"note": checked_text(note)},
        **what,
    )
    return suggestion


def _comment(review: Review, span: Span) -> Comment:
    start, end = span
    fields = {"start": start, "end": end, "text": normalise(review.text[start:end])}
    found = review.comments.filter(**fields).first()
    return found or review.comments.create(paper=review.paper, **fields)


def _existing(comment: Comment, other: Comment, aspect: str, sentiment: str) -> Pair | None:
    """A pair of these two sentences, or of tagged parts of them, that is not withdrawn."""

    def within(part: Comment, whole: Comment) -> bool:
        spans = ((part.start, part.end), (whole.start, whole.end))
        return part.review_id == whole.review_id and retagging.overlap(*spans)

    pairs = Pair.objects.filter(paper=comment.paper_id, aspect=aspect, withdrawn=False)
    for pair in pairs.select_related("first", "second"):
        sides = {pair.first_sentiment: pair.first, pair.second_sentiment: pair.second}
        if len(sides) == 2 and (
            within(sides[sentiment], comment) and within(sides[OPPOSITE[sentiment]], other)
        ):
            return pair
    return None


def _make_pair(suggestion: Suggestion, other: Comment) -> tuple[Pair, int]:
    """Add the pair as a pairs file would, so that it stays whatever becomes of the tags."""
    comment, study, key = suggestion.comment, suggestion.study, suggestion.paper.key
    if pair := _existing(comment, other, suggestion.aspect, suggestion.sentiment):
        return pair, 0
    if not (comment.review and comment.review.current and other.review and other.review.current):
        raise RuleError("One of the reviews has been revised since, so reject this proposal.")
    draft = Draft(study, [key])
    paper = draft.papers[key]
    number = paper.review_pairs[comment.review.position, other.review.position].number
    sentiments = (suggestion.sentiment, OPPOSITE[suggestion.sentiment])
    row = records.Pair(key, comment.text, other.text, suggestion.aspect, *sentiments, number)
    [(_, made)] = pairing.pair_from_rows(draft, paper, [row])
    pairing.mark_automatic(draft, paper)
    draft.save()
    jobs.request(study, "refit")
    return made.row, 1


def _visible(member: Member) -> QuerySet[Suggestion]:
    rows = Suggestion.objects.filter(access.not_barred(member), study=member.study)
    return rows.select_related("paper", "member", "decided_by", "comment__review", "other__review")


def _lock(expert: Member, suggestion_id: int) -> Suggestion:
    access.require(expert, Role.EXPERT)
    access.lock_study(expert.study)
    suggestion = _visible(expert).filter(pk=suggestion_id).first()
    if suggestion is None:
        raise NotFoundError("There is no such suggestion in this study.")
    if suggestion.decided_by:
        raise RuleError(f"{suggestion.decided_by.name} has already {suggestion.state} this.")
    return suggestion


def _close(expert: Member, suggestion: Suggestion, state: Suggestion.State, reason: str) -> None:
    suggestion.state, suggestion.reason = state, checked_text(reason)
    suggestion.decided_by, suggestion.decided_at = expert, timezone.now()
    suggestion.save(update_fields=["state", "reason", "decided_by", "decided_at"])
    detail = f"{suggestion.get_kind_display().lower()}, from {suggestion.member.name}"
    audit.record(expert, f"{state} a suggestion", detail, pair=suggestion.pair)
