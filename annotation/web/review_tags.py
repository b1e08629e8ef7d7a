"""An expert's page for a review's tags, sentence by sentence."""

import itertools
import re
from dataclasses import dataclass, field

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import key_words, retagging
from annotation.domain.errors import RuleError
from annotation.models import Member, Review, Role
from annotation.web.pages import GET_POST, go_to, show, study_view
from corpus.records import Span, Tag


@dataclass
class _Row:
    """A sentence, and its tags as (form value, name, the tagged words if they are only a part).

    `reasons` has each tag's key words, as offsets into the review.
    """

    start: int
    end: int
    text: str
    tags: list[tuple[str, str, str]] = field(default_factory=list)
    reasons: list[list[Span]] = field(default_factory=list)

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The text in runs, each with whether it is a key word."""
        marked = {at for spans in self.reasons for span in spans for at in range(*span)}
        runs = itertools.groupby(enumerate(self.text, self.start), lambda each: each[0] in marked)
        return [("".join(letter for _, letter in run), is_key) for is_key, run in runs]

    @property
    def choices(self) -> list[tuple[str, str, str, list[str]]]:
        """Each of `tags`, followed by the text of its key words."""
        words = [[self.text[a - self.start : b - self.start] for a, b in x] for x in self.reasons]
        return [(*tag, list(dict.fromkeys(own))) for tag, own in zip(self.tags, words, strict=True)]


@study_view(Role.EXPERT, methods=GET_POST, work=True)
def review_tags(request: HttpRequest, member: Member, review_id: int) -> HttpResponse:
    if request.method == "POST":
        shown, kept, added = (_tags(request, name) for name in ("shown", "keep", "add"))
        remove = set(shown) - set(kept)
        outcome = retagging.correct_tags(member, review_id, add=added, remove=remove)
        messages.success(request, f"The tags are saved. {outcome}")
        return go_to(request, member, "review-tags", review_id)
    review = retagging.find_review(member, review_id)
    if not review.current:
        return go_to(request, member, "review-tags", retagging.current_version(review).pk)
    rows = _rows(review)
    return show(
        request,
        member,
        "suggestions/review_tags.html",
        review=review,
        reviews=review.paper.reviews.filter(current=True).order_by("position"),
        rows=rows,
        has_key_words=any(spans for row in rows for spans in row.reasons),
        kinds=[(":".join(kind), _name(*kind)) for kind in retagging.KINDS],
    )


def _rows(review: Review) -> list[_Row]:
    rows = [_Row(a, b, review.text[a:b]) for a, b in retagging.sentences_of(review)]
    for tag in retagging.tags_of(review):
        span, words = (tag.start, tag.end), review.text[tag.start : tag.end]
        row = next((row for row in rows if retagging.overlap(span, (row.start, row.end))), None)
        if row is None:
            # An imported tag may lie outside every sentence, as on a heading.
            rows.append(row := _Row(*span, words))
        value = f"{tag.start}:{tag.end}:{tag.aspect}:{tag.sentiment}"
        part = "" if words.strip() == row.text.strip() else words
        row.tags.append((value, _name(tag.aspect, tag.sentiment), part))
        found = key_words.behind(tag, review.extra)
        row.reasons.append([(a, b) for a, b in found if row.start <= a and b <= row.end])
    return sorted(rows, key=lambda row: row.start)


def _name(aspect: str, sentiment: str) -> str:
    return ", ".join(filter(None, [aspect.replace("_", " ").capitalize(), sentiment]))


def _tags(request: HttpRequest, name: str) -> list[Tag]:
    tags = []
    for value in filter(None, request.POST.getlist(name)):
        found = re.fullmatch(r"([0-9]{1,9}):([0-9]{1,9}):(\w+):(\w*)", value)
        if found is None:
            raise RuleError("The form was malformed. Reload the page.")
        tags.append(Tag(int(found[1]), int(found[2]), found[3], found[4]))
    return tags


urlpatterns = [path("suggestions/reviews/<int:review_id>/", review_tags, name="review-tags")]
