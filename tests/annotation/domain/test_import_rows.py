"""The importer's quick rows must be the ones that Django would have written."""

import pytest
from django.db import IntegrityError, transaction

from annotation.domain.importing import rows
from annotation.models import Comment, Paper, Review
from tests.factories import ingest, paper, row

AWKWARD = 'tab\t line\n return\r slash\\ \\N %s "quote" \u2028 \U0001f989'


def test_rows_read_back_as_those_that_django_saves(study):
    owner = Paper.objects.create(study=study, key="p", split="train")
    given = [
        {"text": AWKWARD, "tags": [[0, 3, "summary", ""]], "score": 6.5, "extra": {AWKWARD: None}},
        {"text": "", "tag_source": Review.TagSource.MODEL},
    ]
    by_django = [Review.objects.create(paper=owner, position=0, current=False, **g) for g in given]
    ours = [rows.new(Review, paper=owner, position=0, current=False, **each) for each in given]

    rows.insert(Review, ours)

    def stored(review):
        return Review.objects.values().get(pk=review.pk) | {"id": None}

    assert [stored(review) for review in ours] == [stored(review) for review in by_django]
    assert Review.objects.filter(tags__isnull=True).count() == 2


def test_a_key_is_never_used_twice_even_after_a_row_is_deleted(study):
    owner = Paper.objects.create(study=study, key="p", split="train")
    keys = [Comment.objects.create(paper=owner).pk]
    Comment.objects.all().delete()
    ours = [rows.new(Comment, paper=owner) for _ in range(2)]

    rows.insert(Comment, ours)

    keys += [*(comment.pk for comment in ours), Comment.objects.create(paper=owner).pk]
    assert keys == sorted(set(keys))


def test_a_broken_constraint_raises_djangos_error(study):
    twins = [rows.new(Paper, study=study, key="p", split="train") for _ in range(2)]

    with pytest.raises(IntegrityError), transaction.atomic():
        rows.insert(Paper, twins)


def test_new_rows_share_no_default():
    assert rows.new(Paper).extra is not rows.new(Paper).extra


def test_an_import_sets_the_dates_that_default_to_now(study):
    ingest(study, paper("p"), row(label="c", annotator="x"), row(label="n"))

    pair = study.pairs.get()
    assert study.created_at <= pair.labels.get().created_at <= pair.decisions.get().created_at
