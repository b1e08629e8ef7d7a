"""Reviews in, a report out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from corpus.records import ASPECTS, Pair, Paper, Review
from modeling.report._groups import grouped, without_repeats
from modeling.report._language import status_of
from modeling.report._records import Finding, Report, ReviewOutline, Stance
from modeling.report._shortlist import Candidate, Sentences, shortlist
from modeling.report._wording import READ

if TYPE_CHECKING:
    from modeling.contradiction.classifier import Verdict

# The classifier's threshold is for pairs whose tags are sure. A finding's probability also holds
# the tagger's doubt, so it is flagged from this share of that threshold.
_THRESHOLD_SHARE = 0.75
# `top` looks no further than this down the tagger's probabilities, a few pairs at a time.
_LEAST_TAGGED, _PAIRS_AT_ONCE = 1e-4, 8


class Tags(Protocol):
    """What a report needs of a tagger."""

    def predict(self, reviews: Sequence[Review]) -> Sequence[Sentences]: ...


class Judges(Protocol):
    """What a report needs of a classifier."""

    threshold: float

    def predict(self, pairs: Sequence[Pair]) -> Sequence["Verdict"]: ...


@runtime_checkable
class Bounds(Protocol):
    """A classifier that can say cheaply how likely each pair is at most."""

    def ceilings(self, pairs: Sequence[Pair]) -> Iterable[float]: ...


def detect(
    papers: Iterable[Paper],
    *,
    top: int | None = None,
    tagger: Tags | str | Path | None = None,
    classifier: Judges | str | Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Report]:
    """Yield a report for each paper, in the papers' order.

    `top` gives each paper's likeliest pairs of comments, whatever the threshold. `tagger` and
    `classifier` are loaded models or their folders; the default is the starters. `progress` is
    given the papers done and the papers in all, and may raise to stop.
    """
    if top is not None and top < 1:
        raise ValueError(f"top must be at least 1, not {top}.")
    papers = list(papers)
    if tagger is None or isinstance(tagger, str | Path):
        from modeling.tagging.tagger import load_tagger

        tagger = load_tagger(tagger)
    if classifier is None or isinstance(classifier, str | Path):
        from modeling.contradiction.classifier import load_classifier

        classifier = load_classifier(classifier)
    for done, paper in enumerate(papers, 1):
        yield _report(paper, tagger, classifier, top)
        if progress:
            progress(done, len(papers))


def _report(paper: Paper, tagger: Tags, classifier: Judges, top: int | None) -> Report:
    statuses = [status_of(review.text) for review in paper.reviews]
    sentences: Sequence[Sentences] = [() for _ in statuses]
    if statuses.count(READ) > 1:
        read = iter(
            tagger.predict([r for r, s in zip(paper.reviews, statuses, strict=True) if s == READ])
        )
        sentences = [next(read) if status == READ else () for status in statuses]
    if top:
        findings = _likeliest(paper, sentences, classifier, top)
    else:
        # The classifier can only lower a probability, so no pair below this could be flagged.
        candidates = shortlist(paper, sentences, least=_threshold(classifier))
        judged = _judged(paper, candidates, classifier, least=_threshold(classifier))
        findings = [finding for finding in judged if finding.flagged]
    findings.sort(key=lambda finding: -finding.probability)
    outlines = tuple(
        ReviewOutline(status, review.id, review.score, _stances(index, own, findings))
        for index, (review, status, own) in enumerate(
            zip(paper.reviews, statuses, sentences, strict=True)
        )
    )
    return Report(paper.id, grouped(findings), outlines, paper.title)


def _likeliest(
    paper: Paper, sentences: Sequence[Sentences], classifier: Judges, top: int
) -> list[Finding]:
    """Go down the candidates until none that is left could beat the best that were found."""
    best: list[Finding] = []
    candidates = shortlist(paper, sentences, least=_LEAST_TAGGED)
    for start in range(0, len(candidates), _PAIRS_AT_ONCE):
        to_beat = best[-1].probability if len(best) == top else 0
        some = [c for c in candidates[start : start + _PAIRS_AT_ONCE] if c.tagged > to_beat]
        if not some:
            break
        found = [*best, *_judged(paper, some, classifier, least=to_beat)]
        best = without_repeats(sorted(found, key=lambda finding: -finding.probability))[:top]
    return best


def _judged(
    paper: Paper, candidates: Sequence[Candidate], classifier: Judges, *, least: float
) -> list[Finding]:
    """Findings on the candidates, but for those that are known to fall short of `least`."""
    if isinstance(classifier, Bounds):
        ceilings = classifier.ceilings([c.pair(paper.id) for c in candidates])
        candidates = [c for c, p in zip(candidates, ceilings, strict=True) if c.tagged * p >= least]
    verdicts = classifier.predict([c.pair(paper.id) for c in candidates]) if candidates else ()
    findings = []
    for c, verdict in zip(candidates, verdicts, strict=True):
        probability = c.tagged * verdict.probability
        finding = Finding(c.aspect, round(probability, 4), verdict.severity, 0, c.first, c.second)
        findings.append(replace(finding, flagged=probability >= _threshold(classifier)))
    return findings


def _threshold(classifier: Judges) -> float:
    return _THRESHOLD_SHARE * classifier.threshold


def _stances(review: int, sentences: Sentences, findings: Sequence[Finding]) -> dict[str, Stance]:
    """The tagger's decisions, and the doubtful tags that a flagged finding rests on."""
    tags = {(t.start, t.aspect, t.sentiment) for sentence in sentences for t in sentence.tags}
    tags |= {
        (comment.start, finding.aspect, comment.sentiment)
        for finding in findings
        for comment in (finding.first, finding.second)
        if finding.flagged and comment.review == review
    }
    counts = Counter(tag[1:] for tag in tags)
    stances = {a: Stance(counts[a, "positive"], counts[a, "negative"]) for a in ASPECTS}
    return {aspect: stance for aspect, stance in stances.items() if stance.name}
