"""Between the records of `corpus` and `modeling` and the JSON that the reports' tables hold."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from annotation.domain.importing.staging import tag_rows
from annotation.models.reports import Disagreement, ReportedPaper
from corpus import records
from corpus.pairing import content_key
from corpus.values import clean_json
from modeling.report import Finding, Report

Json = Mapping[str, Any]
_DESCRIBED = ("title", "abstract", "url", "venue")


def paper_json(paper: records.Paper) -> dict[str, Any]:
    """Fields that Lockhorn does not know are dropped: no report needs them."""
    reviews = [
        {
            "id": review.id,
            "text": review.text,
            "score": review.score,
            "sentences": review.sentences and [list(span) for span in review.sentences],
            "tags": tag_rows(review),
        }
        for review in paper.reviews
    ]
    described = {name: getattr(paper, name) for name in _DESCRIBED}
    return dict(clean_json({"id": paper.id, **described, "reviews": reviews}))


def paper_from(fields: Json) -> records.Paper:
    reviews = tuple(
        records.Review(
            review["text"],
            sentences=tuple(map(tuple, review["sentences"])) if review["sentences"] else None,
            tags=None if (tags := review["tags"]) is None else tuple(records.Tag(*t) for t in tags),
            id=review["id"],
            score=review["score"],
        )
        for review in fields["reviews"]
    )
    return records.Paper(fields["id"], reviews, **{name: fields[name] for name in _DESCRIBED})


def reviews(fields: Json) -> list[Json]:
    """The reviews of a version of a paper, which is empty where there is no such version."""
    return list(fields.get("reviews", ()))


def finding_key(finding: Json) -> str:
    """A short name for a finding's aspect and two comments, wherever in the reviews they stand."""
    return content_key(pair_from(finding))


def findings_from(findings: Sequence[Json]) -> tuple[Finding, ...]:
    return Report.from_json({"id": "", "contradictions": findings}).contradictions


def report_from(paper: ReportedPaper, rows: Iterable[Disagreement]) -> Report:
    """The paper's report, with the findings of these disagreements."""
    findings = [finding for row in rows for finding in row.findings]
    findings.sort(key=lambda finding: -finding["probability"])
    described = {"id": paper.key, "title": paper.title, "contradictions": findings}
    return Report.from_json(paper.outline | described)


def pair_from(finding: Json, *, paper_id: str = "", label: str = "") -> records.Pair:
    first, second = finding["first"], finding["second"]
    texts, sentiments = (first["text"], second["text"]), (first["sentiment"], second["sentiment"])
    return records.Pair(paper_id, *texts, finding["aspect"], *sentiments, label=label)
