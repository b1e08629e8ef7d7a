"""The shapes that several endpoints share."""

from rest_framework import serializers as fields

from annotation.api.base import Shape
from annotation.domain.answers import REASON_LENGTH
from annotation.models import Job, Severity, Value
from corpus.records import ASPECTS, SENTIMENTS


def severity() -> fields.ChoiceField:
    return fields.ChoiceField(Severity.values, allow_blank=True, default="")


def note() -> fields.CharField:
    return fields.CharField(allow_blank=True, default="", max_length=REASON_LENGTH)


class PaperSerializer(Shape):
    id = fields.CharField(source="key")
    title = fields.CharField()
    abstract = fields.CharField()
    url = fields.CharField(source="link")
    venue = fields.CharField()


class CommentsSerializer(Shape):
    """What a pair says, under the names that the pairs files use. It holds no label and no id."""

    paper_id = fields.CharField(source="paper.key")
    hypothesis = fields.CharField(source="first.text")
    premise = fields.CharField(source="second.text")
    aspect = fields.ChoiceField(ASPECTS)
    s1 = fields.ChoiceField(SENTIMENTS, source="first_sentiment")
    s2 = fields.ChoiceField(SENTIMENTS, source="second_sentiment")


class ReviewSerializer(Shape):
    """A review's text, cut where the comment begins and ends. `position` is null if unknown."""

    position = fields.IntegerField(allow_null=True)
    before = fields.CharField()
    marked = fields.CharField()
    after = fields.CharField()


class LabelSerializer(Shape):
    value = fields.ChoiceField(Value.values)
    severity = severity()
    basis = note()
    current = fields.BooleanField(read_only=True)
    created_at = fields.DateTimeField(read_only=True)


class JobSerializer(Shape):
    id = fields.IntegerField()
    kind = fields.CharField()
    state = fields.ChoiceField(Job.State.values)
    stage = fields.CharField()
    done = fields.IntegerField()
    total = fields.IntegerField()
    message = fields.CharField()
    created_at = fields.DateTimeField()
    finished_at = fields.DateTimeField(allow_null=True)
