import json
import re
from dataclasses import replace

import pytest
from django.urls import reverse

from annotation.domain import contents, exporting, key_words, retagging
from annotation.domain.queue import leases
from annotation.models import Review
from corpus import records
from corpus.records import Tag
from modeling.tagging.tagger import TaggedSentence
from tests.factories import ingest, review

# The first character takes two UTF-16 units, and four bytes.
TEXT = "🌊 is <b>clear</b> and novel. It is sound."
CLARITY, NOVELTY = Tag(0, 28, "clarity", "positive"), Tag(0, 28, "originality", "positive")
SOUNDNESS = Tag(29, 41, "soundness", "positive")
FLIPPED = replace(CLARITY, sentiment="negative")
WORDS = [[5, 17, "clarity"], [22, 27, "originality"], [35, 40, "soundness"]]


def bring(study, tags=(CLARITY, NOVELTY, SOUNDNESS), **extra):
    first = records.Review(TEXT, ((0, 28), (29, 41)), tags, extra=extra)
    ingest(study, records.Paper("p", (first, review(("It is muddled.", "clarity_negative")))))
    return Review.objects.get(position=0)


def explained():
    row = Review.objects.get(position=0)
    tags = retagging.tags_of(row)
    return [TEXT[a:b] for tag in tags for a, b in key_words.behind(tag, row.extra)]


def page_of(client, row):
    return client.get(reverse("review-tags", args=[row.paper.study.slug, row.pk])).text


def test_the_page_marks_and_names_the_words_as_text(study, cast, client_of):
    page = page_of(client_of(cast.eve), bring(study, key_words=WORDS))

    assert "🌊 is <mark>&lt;b&gt;clear&lt;/b&gt;</mark> and <mark>novel</mark>." in page
    assert "It is <mark>sound</mark>." in page
    assert re.findall(r"Key word: <bdi>(.*?)</bdi>", page)[1:] == ["novel", "sound"]


def test_an_annotator_is_shown_none(study, cast, client_of):
    bring(study, key_words=WORDS)
    token, client = leases.next_lease(cast.ann).token, client_of(cast.ann)

    for address in (reverse("label", args=[study.slug]), reverse("flag", args=[study.slug, token])):
        page = client.get(address).text
        assert "and novel." in page
        assert "Key word" not in page


@pytest.mark.parametrize(
    "own", ["parsing, trees", ["parsing"], [[0, 5]], [[True, 5, "clarity"]], {"a": 1}, None]
)
def test_someones_own_field_of_that_name_is_kept_and_not_shown(study, cast, client_of, own):
    row = bring(study, key_words=own)
    assert "<mark>" not in page_of(client_of(cast.eve), row)

    retagging.correct_tags(cast.eve, row.pk, remove=[CLARITY])
    row.refresh_from_db()
    tagged = TaggedSentence(0, 28, (CLARITY,), {}, {"clarity": ((8, 13),)})
    assert key_words.with_predicted(row.extra, [tagged]) == {"key_words": own}


def test_words_outside_their_tag_are_not_shown(study):
    bring(study, key_words=[[-5, 3, "clarity"], [35, 10**12, "soundness"], [9, 3, "clarity"]])
    assert explained() == []


@pytest.mark.parametrize("remove", [[CLARITY], []])
def test_a_corrected_tag_loses_its_words_for_good(study, cast, remove):
    row = bring(study, key_words=WORDS, tag_source="model")

    retagging.correct_tags(cast.eve, row.pk, add=[FLIPPED], remove=remove)
    assert explained() == ["novel", "sound"]

    bring(study, key_words=WORDS, tag_source="model")
    assert explained() == ["novel", "sound"]


@pytest.mark.parametrize("left", [{}, {"key_words": WORDS}])
def test_a_tag_that_was_edited_in_a_file_loses_its_words(study, left):
    bring(study, key_words=WORDS, tag_source="model")

    for _ in range(2):
        bring(study, (FLIPPED, NOVELTY, SOUNDNESS), **left)
        assert explained() == ["novel", "sound"]


def test_another_taggers_words_come_only_with_its_tags(study):
    bring(study, key_words=WORDS)
    theirs = {"tags": (FLIPPED,), "key_words": [[2, 4, "clarity"]]}

    bring(study, **theirs, tag_source="model")
    assert explained() == ["<b>clear</b>", "novel", "sound"]
    bring(study, **theirs)
    assert explained() == ["is"]


def test_an_export_carries_the_words_and_a_release_does_not(study, cast):
    bring(study, key_words=WORDS)

    (line,) = exporting.export(cast.admin, "jsonl", content="papers")
    (released,) = contents.papers(contents.Contents(study, "default"), unknown_fields=False)

    assert json.loads(line)["reviews"][0]["key_words"] == WORDS
    assert released.reviews[0].extra == {}
