"""Splitting and tagging the reviews that came without tags. Only the worker loads the model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.db.models import QuerySet

from annotation.domain import access, jobs, key_words, working
from annotation.domain.errors import RuleError
from annotation.domain.importing import merging
from annotation.models import Job, Member, Paper, Review, Role, Study
from corpus import records

if TYPE_CHECKING:
    from modeling.tagging.tagger import TaggedSentence

_REVIEWS_PER_WRITE = 24


def untagged(study: Study) -> QuerySet[Review]:
    return _current(study).filter(tags__isnull=True)


def latest_job(study: Study) -> Job | None:
    """The run at work now, or else the last one asked for."""
    runs = study.jobs.filter(kind="tag").order_by("-id")
    return runs.filter(state=Job.State.RUNNING).first() or runs.first()


def tag_now(member: Member) -> Job:
    """Start again after a run failed or was cancelled. An import asks for a run itself."""
    access.require(member, Role.ADMIN)
    if not untagged(member.study).exists():
        raise RuleError("Every review of this study is tagged.")
    return jobs.request(member.study, "tag", by=member)


def tag_reviews(run: working.Run) -> str:
    """Each batch is saved with its pairs, so a new run goes on where a killed one stopped."""
    waiting = untagged(run.study).order_by("id")
    if not (left := waiting.count()):
        return "Every review is tagged."
    before = _current(run.study).filter(tag_source=Review.TagSource.MODEL).count()
    run.report("Loading the tagger", before, before + left)
    from annotation.domain.learning.tagger import folder_in_use
    from modeling.tagging.tagger import load_tagger

    tagger = load_tagger(folder_in_use(run.study))
    tagged = pairs = last = 0
    while batch := list(waiting.filter(pk__gt=last)[:_REVIEWS_PER_WRITE]):
        if last and _make_way(run):
            return f"{_describe(tagged, pairs)} The rest follow after other work."
        run.report("Tagging", before + tagged, before + max(left, tagged + len(batch)))
        found = tagger.predict([records.Review(row.text, row.sentences) for row in batch])
        saved, made = _save(run, batch, found)
        tagged, pairs, last = tagged + saved, pairs + made, batch[-1].pk
    return _describe(tagged, pairs)


def _current(study: Study) -> QuerySet[Review]:
    return Review.objects.filter(paper__study=study, current=True)


def _save(
    run: working.Run, batch: Sequence[Review], found: Sequence[Sequence["TaggedSentence"]]
) -> tuple[int, int]:
    """Return how many reviews took their tags, and how many pairs that made."""
    with run.write():
        study = access.lock_study(run.study)
        # An import or an expert may have got there while the model was reading.
        now = untagged(study).only("sentences", "extra").in_bulk([review.pk for review in batch])
        papers = []
        for review, sentences in zip(batch, found, strict=True):
            if review.pk in now and now[review.pk].sentences == review.sentences:
                tags = [tag for sentence in sentences for tag in sentence.tags]
                Review.objects.filter(pk=review.pk).update(
                    sentences=[[sentence.start, sentence.end] for sentence in sentences],
                    tags=[[tag.start, tag.end, tag.aspect, tag.sentiment] for tag in tags],
                    tag_source=Review.TagSource.MODEL,
                    extra=key_words.with_predicted(now[review.pk].extra, sentences),
                )
                papers.append(review.paper_id)
        made = merging.refresh_pairs(study, list(Paper.objects.filter(pk__in=papers)))
        if made:
            jobs.request(study, "refit")
    return len(papers), made


def _make_way(run: working.Run) -> bool:
    """Go to the back of the line if others wait: tagging a conference can take an hour."""
    if not working.ready(run.job.queue).exclude(kind="tag").exists():
        return False
    with run.write():
        jobs.request(run.study, "tag")
    return True


def _describe(reviews: int, pairs: int) -> str:
    return (
        f"Tagged {merging.counted(reviews, 'reviews')}, giving {merging.counted(pairs, 'pairs')}."
    )
