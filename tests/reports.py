"""Invented reviews for editors, and a worker that needs no model to report on them."""

import itertools
import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.domain import jobs, working
from annotation.domain.reports import analysis, submitting, triage
from corpus.records import Paper, Review
from modeling.report import Comment, Finding, Report, ReviewOutline, Stance
from modeling.report._groups import grouped

CLEAR, MUDDLED = "The writing is clear.", "The writing is very muddled."
NOVEL, OLD = "The idea is novel.", "The idea is old."
_OPINIONS = {
    "clear": ("clarity", "positive"),
    "muddled": ("clarity", "negative"),
    "novel": ("originality", "positive"),
    "old": ("originality", "negative"),
}


def by_last_words(paper):
    """A sentence's last word gives its tag, and "very" makes a finding likely and severe."""
    comments = [
        (aspect, Comment(index, *found.span(), found[0], sentiment))
        for index, review in enumerate(paper.reviews)
        for found in re.finditer(rf"[^.\s][^.]* ({'|'.join(_OPINIONS)})\.", review.text)
        for aspect, sentiment in [_OPINIONS[found[1]]]
    ]
    findings = [
        Finding(aspect, *((0.9, "high") if "very" in a.text + b.text else (0.6, "low")), 0, a, b)
        for (aspect, a), (other, b) in itertools.combinations(comments, 2)
        if aspect == other and a.review != b.review and a.sentiment != b.sentiment
    ]
    outlines = [ReviewOutline(id=review.id, score=review.score) for review in paper.reviews]
    for aspect, comment in comments:
        outlines[comment.review].stances[aspect] = Stance(**{comment.sentiment: 1})
    findings.sort(key=lambda finding: -finding.probability)
    return Report(paper.id, grouped(findings), tuple(outlines), paper.title)


@pytest.fixture
def work(monkeypatch, settings, tmp_path):
    """Run the reports' jobs. Tagging the study's own papers, which needs a model, is left out."""
    settings.MEDIA_ROOT = tmp_path / "files"
    monkeypatch.setattr(working, "_HEARTBEAT_SECONDS", 3600)
    monkeypatch.setattr(analysis, "_load", lambda run: by_last_words)
    ready = working.ready
    monkeypatch.setattr(working, "ready", lambda queue: ready(queue).exclude(kind="tag"))
    return lambda: working.work(jobs.SLOW)


def reviewed(key, *texts, scores=()):
    texts = texts or (f"{CLEAR} {NOVEL}", f"{OLD} {MUDDLED}")
    reviews = [Review(text, score=score) for text, score in itertools.zip_longest(texts, scores)]
    return Paper(key, tuple(reviews), title=f"On {key}")


def send(member, work, *papers, venue="Tides"):
    """Submit and analyse papers, and return the report on the last."""
    upload = submitting.submit_papers(member, papers, venue=venue)
    work()
    return triage.report_on(member, submitting.papers_in(upload, []).last().pk)


def file_of(*papers, name="venue.jsonl"):
    lines = (
        json.dumps({"id": p.id, "title": p.title, "reviews": [{"text": r.text} for r in p.reviews]})
        for p in papers
    )
    return SimpleUploadedFile(name, "\n".join(lines).encode())


def keys_for(member, **filters):
    return [paper.key for paper in triage.ranked(member, triage.Filters(**filters))]
