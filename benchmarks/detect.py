"""How well and how fast `detect` finds contradictions.

    python -m benchmarks.detect accuracy ../shared/data [--variants]
    python -m benchmarks.detect time ../shared/data/iclr2018/papers-dev.jsonl

`accuracy` scores the reports with that folder's measure.py. `--variants` also switches each part
of the pipeline off or on. `time` compares with scoring every cross-review sentence pair once,
whose time it estimates from a seeded random sample of those pairs.
"""

import argparse
import itertools
import json
import random
import runpy
import statistics
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
from sklearn.metrics import cohen_kappa_score

from benchmarks import detect_variants
from corpus.pairing import candidates, content_key, normalise, review_pairs
from corpus.reading import read_pairs, read_papers
from corpus.records import ASPECTS, SENTIMENTS, SEVERITIES, Pair, Paper, Review
from corpus.sentences import split_sentences
from modeling.contradiction.classifier import Classifier, load_classifier
from modeling.metrics import macro_f1
from modeling.report import Finding, Report, _shortlist, detect, render
from modeling.report._detect import Judges, Tags
from modeling.tagging.tagger import load_tagger

_RESAMPLES = 2000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["accuracy", "time"])
    parser.add_argument("path", type=Path, help="the data folder, or for time any reviews")
    parser.add_argument("--variants", action="store_true")
    parser.add_argument("--sample", type=int, default=600, help="sentence pairs to time")
    parser.add_argument("--tagger", metavar="DIR", help="default: the starter")
    parser.add_argument("--classifier", metavar="DIR", help="default: the starter")
    arguments = parser.parse_args()
    tagger, classifier = load_tagger(arguments.tagger), load_classifier(arguments.classifier)
    print(f"On {classifier.device_name}.")
    if arguments.what == "time":
        _time(list(read_papers([arguments.path])), tagger, classifier, arguments.sample)
    else:
        remembering = detect_variants.remembering(tagger, classifier)
        accuracy(arguments.path, *remembering, with_variants=arguments.variants)
        if arguments.variants:
            detect_variants.on_parts(arguments.path, remembering[0], classifier)


def accuracy(data: Path, tagger: Tags, classifier: Judges, *, with_variants: bool) -> None:
    measure = runpy.run_path(str(data / "measure.py"))
    labels, experts = data / "iclr2018/pairs-dev.csv", data / "revci/papers-dev.jsonl"
    papers, revci = (list(read_papers([p])) for p in (data / "iclr2018/papers-dev.jsonl", experts))
    pairs = list(read_pairs([labels]))

    def scores(name: str, gold: Path, reports: Sequence[Report]) -> dict[str, float]:
        with tempfile.NamedTemporaryFile("w") as file:
            file.writelines(render(reports, (), format="jsonl"))
            file.flush()
            return dict(measure[name](gold, file.name))

    def row(name: str, tags: Tags, judges: Judges) -> None:
        reports = list(detect(papers, tagger=tags, classifier=judges))
        fives = list(detect(revci, top=5, tagger=tags, classifier=judges))
        found = [
            *scores("reports", labels, reports).values(),
            _recall_at_five(papers, pairs, tags, judges),
            *scores("recall", experts, fives).values(),
        ]
        print(f"| {name} | {' | '.join(f'{value:.1f}' for value in found)} |", flush=True)

    print(
        "\n| Pipeline | Precision | Recall | F1 | Recall at five | RevCI's |\n" + "|---" * 6 + "|"
    )
    row("As shipped", tagger, classifier)
    if with_variants:
        for name, models in detect_variants.variants(tagger, classifier, papers + revci).items():
            row(name, *models)
        for share in (0, 0.5, 1):
            with mock.patch.object(_shortlist, "RELATED_SHARE", share):
                row(f"A related aspect counts {share}", tagger, classifier)

    reports = list(detect(papers, tagger=tagger, classifier=classifier))
    _interval(papers, pairs, reports)
    _end_to_end(papers, pairs, reports, tagger)
    _calibration(pairs, reports)
    _own_severity(pairs, reports, classifier)
    _experts_severity(experts, tagger, classifier)


def _recall_at_five(
    papers: Sequence[Paper], pairs: Sequence[Pair], tagger: Tags, classifier: Judges
) -> float:
    """Each two reviews get five pairs of comments, as in RevCI, and the aspect does not matter."""
    hits = []
    for paper in papers:
        for number, couple in review_pairs(len(paper.reviews)).items():
            own = [p for p in pairs if (p.paper_id, p.pair_id, p.label) == (paper.id, number, "c")]
            if own:
                two = replace(paper, reviews=tuple(paper.reviews[index] for index in couple))
                [report] = detect([two], top=5, tagger=tagger, classifier=classifier)
                five = [_texts(f.first.text, f.second.text) for f in report.contradictions]
                hits += [_texts(pair.hypothesis, pair.premise) in five for pair in own]
    return 100 * statistics.mean(hits)


def _texts(*texts: str) -> set[str]:
    return set(map(normalise, texts))


def _key(paper_id: str, finding: Finding) -> tuple[str, str]:
    a, b = finding.first, finding.second
    return paper_id, content_key(Pair("", a.text, b.text, finding.aspect, a.sentiment, b.sentiment))


def _interval(papers: Sequence[Paper], pairs: Sequence[Pair], reports: Sequence[Report]) -> None:
    counts = []
    for paper, report in zip(papers, reports, strict=True):
        couples = review_pairs(len(paper.reviews))
        own = (pair for pair in pairs if pair.paper_id == paper.id and pair.label == "c")
        gold = {(*couples[pair.pair_id or 0], pair.aspect) for pair in own}
        found = {(f.first.review, f.second.review, f.aspect) for f in report.contradictions}
        counts.append((200 * len(gold & found), len(gold) + len(found)))
    sums = np.random.default_rng(0).choice(counts, (_RESAMPLES, len(counts))).sum(1)
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5])
    print(f"\nF1's 95% interval, resampling papers: {low:.1f} to {high:.1f}")


def _end_to_end(
    papers: Sequence[Paper], pairs: Sequence[Pair], reports: Sequence[Report], tagger: Tags
) -> None:
    rows = []
    for paper, report in zip(papers, reports, strict=True):
        reviews = [
            replace(review, tags=tuple(tag for sentence in own for tag in sentence.tags))
            for review, own in zip(paper.reviews, tagger.predict(paper.reviews), strict=True)
        ]
        paired = {c.pair.pair_id for c in candidates(replace(paper, reviews=tuple(reviews)))}
        flagged = {(f.first.review, f.second.review) for f in report.contradictions}
        for number, couple in review_pairs(len(reviews)).items():
            own = [p.label for p in pairs if (p.paper_id, p.pair_id) == (paper.id, number)]
            rows.append((bool(own), number in paired, "c" in own, couple in flagged))
    has, said_to_have, contradicts, said_to = np.array(rows).T
    print(
        f"Whether a review pair has a candidate pair: accuracy {np.mean(has == said_to_have):.1%} "
        f"of {len(rows)} (always yes: {np.mean(has):.1%})"
    )
    keys = {_key(report.id, finding) for report in reports for finding in report.contradictions}
    found = [(pair.paper_id, content_key(pair)) in keys for pair in pairs]
    print(
        f"The pipeline's macro F1: {macro_f1(contradicts, said_to):.1%} on review pairs, "
        f"{macro_f1([pair.label == 'c' for pair in pairs], found):.1%} on labelled comment pairs"
    )


def _calibration(pairs: Sequence[Pair], reports: Sequence[Report]) -> None:
    """A pair that nobody labelled counts as wrong."""
    gold = {(pair.paper_id, content_key(pair)) for pair in pairs if pair.label == "c"}
    rows = [(f.probability, _key(r.id, f) in gold) for r in reports for f in r.contradictions]
    for low, high in itertools.pairwise((0, 0.4, 0.6, 1.01)):
        if own := [row for row in rows if low <= row[0] < high]:
            said, right = np.mean(own, axis=0)
            print(f"{len(own)} flagged pairs from {low}: said {said:.0%}, labelled c {right:.0%}")


def _own_severity(pairs: Sequence[Pair], reports: Sequence[Report], classifier: Judges) -> None:
    rated = [pair for pair in pairs if pair.label == "c"]
    flagged = {_key(report.id, finding) for report in reports for finding in report.contradictions}
    rows = [
        (verdict.severity, pair.severity, (pair.paper_id, content_key(pair)) in flagged)
        for verdict, pair in zip(classifier.predict(rated), rated, strict=True)
    ]
    _compare_levels("ICLR dev's contradictions", [row[:2] for row in rows])
    _compare_levels("those that a report flags", [row[:2] for row in rows if row[2]])


def _experts_severity(path: Path, tagger: Tags, classifier: Judges) -> None:
    """On the experts' own quotations. The tagger says which of the two is the praise."""
    lines = filter(None, path.read_text("utf-8").split("\n"))
    rated = [each for line in lines for each in json.loads(line)["contradictions"]]
    pairs = []
    for each in rated:
        texts, aspect = each["evidence"], each["aspect"]
        tagged = tagger.predict([Review(text, sentences=((0, len(text)),)) for text in texts])
        first, second = (
            sum(p[f"{a}_positive"] - p[f"{a}_negative"] for a in ASPECTS)
            for p in (own[0].probabilities for own in tagged)
        )
        s1, s2 = SENTIMENTS if first >= second else SENTIMENTS[::-1]
        pairs.append(
            Pair("", texts[0], texts[1], aspect if aspect in ASPECTS else "clarity", s1, s2)
        )
    rows = list(zip(classifier.predict(pairs), rated, strict=True))
    for name, labels in (("RevCI's pairs", "cn"), ("those that the classifier calls c", "c")):
        _compare_levels(name, [(v.severity, e["severity"]) for v, e in rows if v.label in labels])


def _compare_levels(name: str, rows: Sequence[tuple[str, str]]) -> None:
    ours, theirs = np.array([list(map(SEVERITIES.index, row)) for row in rows]).T
    given, labelled = (np.bincount(levels, minlength=len(SEVERITIES)) for levels in (ours, theirs))
    print(
        f"Severity of {name} ({len(rows)}): the same level {np.mean(ours == theirs):.1%} "
        f"(always the commonest: {labelled.max() / len(rows):.1%}), "
        f"quadratic-weighted kappa {cohen_kappa_score(ours, theirs, weights='quadratic'):.2f}; "
        f"low, medium and high {given}, in the labels {labelled}"
    )


def _time(papers: Sequence[Paper], tagger: Tags, classifier: Classifier, sample: int) -> None:
    list(detect(papers[:1], tagger=tagger, classifier=classifier))
    seconds = []
    for paper in papers:
        started = time.perf_counter()
        list(detect([paper], tagger=tagger, classifier=classifier))
        seconds.append(time.perf_counter() - started)

    every = [
        pair
        for paper in papers
        for one, other in itertools.combinations(map(_sentences, paper.reviews), 2)
        for pair in itertools.product(one, other)
    ]
    chosen = random.Random(0).sample(every, min(sample, len(every)))
    pairs = [Pair("", a, b, "soundness", *SENTIMENTS) for a, b in chosen]
    # Among all pairs a sentence is encoded once for dozens of them, but in a sample once for each.
    # So its vector is made beforehand, and the time for all pairs is understated a little.
    classifier.ceilings(pairs)
    started = time.perf_counter()
    classifier.predict(pairs)
    exhaustive = (time.perf_counter() - started) / len(chosen) * len(every) / len(papers)
    mean = statistics.mean(seconds)
    print(
        f"{len(papers)} papers: {mean:.2f} s each (slowest {max(seconds):.2f} s). "
        f"All {len(every) / len(papers):,.0f} sentence pairs of a paper: {exhaustive:.1f} s, "
        f"{exhaustive / mean:.1f} times as long."
    )


def _sentences(review: Review) -> list[str]:
    spans = split_sentences(review.text) if review.sentences is None else review.sentences
    return [review.text[start:end] for start, end in spans]


if __name__ == "__main__":
    main()
