"""Label Studio's exports: JSON with votes inside each task, and CSV or JSON-MIN with one a row."""

from collections.abc import Iterator, Sequence
from typing import Any

from corpus import values
from corpus.columns import Columns, mapped
from corpus.errors import InputError, Origin
from corpus.pairing import comment_key
from corpus.readers.context import Context
from corpus.readers.pairs import fields_of, pair_from
from corpus.records import Pair

_NEEDED = ("hypothesis", "premise", "aspect")
_BOOKKEEPING = ("id", "annotation_id", "created_at", "updated_at", "lead_time", "was_cancelled")


def is_task(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and ("annotations" in record or "id" in record)


def has_vote_rows(names: Sequence[str]) -> bool:
    return {"annotation_id", "annotator"} <= {values.key(name) for name in names}


def rows_of_task(task: dict[str, Any], context: Context) -> Iterator[dict[str, Any]]:
    """The rows that the CSV export would hold for a task: one a vote, or one with no vote."""
    row = {**task["data"], "id": task.get("id"), "annotation_id": "", "annotator": ""}
    label = next(iter(mapped(context.options.columns, "label")), "label")
    votes = [
        (vote, answers)
        for vote in values.objects(task.get("annotations"))
        if not values.is_true(vote.get("was_cancelled")) and (answers := _answers(vote))
    ]
    for vote, answers in votes:
        if label not in answers and "label" not in context.options.columns:
            # The project called its question something else; its answers give it away.
            names = [name for name, answer in answers.items() if values.is_label(answer)]
            if len(names) == 1:
                answers[label] = answers.pop(names[0])
        yield row | answers | {"annotator": _annotator(vote), "annotation_id": vote.get("id")}
    if not votes:
        yield row | {label: ""}


def pair_from_vote(row: dict[str, str], columns: Columns, origin: Origin, context: Context) -> Pair:
    fields, extra = fields_of(row, columns)
    has_vote = bool(fields.get("annotator", "").strip())
    columns.require((*_NEEDED, "label") if has_vote else _NEEDED, kind="pairs", origin=origin)
    notes = {values.key(name): cell for name, cell in extra.items()}
    extra = {
        name: cell for name, cell in sorted(extra.items()) if values.key(name) not in _BOOKKEEPING
    }
    if values.is_true(notes.get("was_cancelled")) or values.is_missing(fields.get("label", "")):
        fields |= {"label": "", "annotator": ""}
    if "paper_id" not in fields:
        fields["paper_id"] = _stand_in_id(notes, origin, context)
        # With no paper to number review pairs in, this is the project's own count of its tasks.
        if number := fields.pop("pair_id", ""):
            extra["source_pair_id"] = number
    if "s1" not in fields and "s2" not in fields:
        context.warn_once(
            f"{origin.file}: the tasks give no sentiments (s1, s2), so each first comment is "
            "recorded as positive and each second as negative"
        )
        fields |= {"s1": "positive", "s2": "negative"}
        extra["sentiments"] = "assumed"
    elif "s1" not in fields or "s2" not in fields:
        columns.require(("s1", "s2"), kind="pairs", origin=origin)
    return pair_from(fields, extra, origin, context)


def _stand_in_id(notes: dict[str, str], origin: Origin, context: Context) -> str:
    if title := " ".join(notes.get("title", "").split()):
        context.warn_once(f"{origin.file}: the tasks give no paper_id, so titles stand in for it")
        return title if len(title) <= 200 else comment_key(title)
    context.warn_once(f"{origin.file}: the tasks give no paper_id, so each is its own paper")
    return f"task-{values.identifier(notes.get('id'), 'the id of the task')}"


def _answers(vote: dict[str, Any]) -> dict[str, str]:
    answers = {}
    for result in values.objects(vote.get("result")):
        value = result.get("value")
        if not isinstance(value, dict) or "start" in value:
            continue
        name = values.text(result.get("from_name")) or "label"
        given = value.get("choices") or value.get("text")
        if isinstance(given, list):
            # Two choices at once are no label, and are refused as one.
            answers[name] = "\n".join(values.text(answer) for answer in given)
    return answers


def _annotator(vote: dict[str, Any]) -> str:
    person = vote.get("completed_by")
    if isinstance(person, dict):
        person = person.get("email") or person.get("id")
    if person is None:
        raise InputError("an annotation has no completed_by, so it is nobody's vote")
    return values.identifier(person, "completed_by")
