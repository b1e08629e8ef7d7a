"""Reviews in, a report out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from corpus.pairing import candidates
from corpus.records import ASPECTS, Paper, Review
from modeling.report._groups import grouped
from modeling.report._language import status_of
from modeling.report._records import Comment, Finding, Report, ReviewOutline, Stance
from modeling.report._wording import READ

if TYPE_CHECKING:
    from modeling.contradiction.classifier import Classifier
    from modeling.tagging.tagger import Tagger


def detect(
    papers: Iterable[Paper],
    *,
    top: int | None = None,
    tagger: "Tagger | str | Path | None" = None,
    classifier: "Classifier | str | Path | None" = None,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Report]:
    """Yield a report for each paper, in the papers' order.

    `top` gives each paper's likeliest findings, whatever the threshold. `tagger` and `classifier`
    are loaded models or their folders; the default is the starters. `progress` is given the
    papers done and the papers in all, and may raise to stop.
    """
    from modeling.contradiction.classifier import Classifier, load_classifier
    from modeling.tagging.tagger import Tagger, load_tagger

    papers = list(papers)
    tagger = tagger if isinstance(tagger, Tagger) else load_tagger(tagger)
    classifier = classifier if isinstance(classifier, Classifier) else load_classifier(classifier)
    for done, paper in enumerate(papers, 1):
        yield _report(paper, tagger, classifier, top)
        if progress:
            progress(done, len(papers))


def _report(paper: Paper, tagger: "Tagger", classifier: "Classifier", top: int | None) -> Report:
    statuses = [status_of(review.text) for review in paper.reviews]
    readable = tuple(
        review if status == READ else replace(review, sentences=())
        for review, status in zip(paper.reviews, statuses, strict=True)
    )
    [tagged] = tagger.tag([replace(paper, reviews=readable)])
    found = list(candidates(tagged))
    verdicts = classifier.predict([candidate.pair for candidate in found])
    ranked = sorted(zip(verdicts, found, strict=True), key=lambda both: -both[0].probability)
    findings = [
        Finding(
            c.pair.aspect,
            round(verdict.probability, 4),
            verdict.severity,
            0,
            Comment(
                c.first_review, c.first_tag.start, c.first_tag.end, c.pair.hypothesis, c.pair.s1
            ),
            Comment(
                c.second_review, c.second_tag.start, c.second_tag.end, c.pair.premise, c.pair.s2
            ),
            verdict.label == "c",
        )
        for verdict, c in ranked[:top]
        if top or verdict.label == "c"
    ]
    outlines = tuple(map(_outline, tagged.reviews, statuses))
    return Report(paper.id, grouped(findings), outlines, paper.title)


def _outline(review: Review, status: str) -> ReviewOutline:
    counts = Counter((tag.aspect, tag.sentiment) for tag in review.tags or ())
    stances = {a: Stance(counts[a, "positive"], counts[a, "negative"]) for a in ASPECTS}
    spoken = {aspect: stance for aspect, stance in stances.items() if stance.name}
    return ReviewOutline(status, review.id, review.score, spoken)
