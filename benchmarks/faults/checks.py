"""The promises. Each check yields a line for every breach that it finds."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import safetensors.numpy
from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import Count, F
from safetensors import SafetensorError

from annotation.models import Job, Label, Lease, Pair, TrainedModel
from annotation.models.learning import Weights
from annotation.models.releases import Release
from modeling.cards import CARD_FILE

_MODEL_FILES = {CARD_FILE, "weights.safetensors", "encoder/model.safetensors"}
# The only reasons for which a fault may end a job.
_EXCUSES = re.compile("Its worker stopped|No space left on device|The disk was full")


def labels(acknowledged: Sequence[tuple[str, str, str]]) -> Iterator[str]:
    """Every answer is stored once, on its own pair, and a person's last one is current."""
    leases = {str(t): (m, p) for t, m, p in Lease.objects.values_list("token", "member", "pair")}
    told = [(leases.get(token, (0, 0)), value, note) for token, value, note in acknowledged]
    rows = Label.objects.values_list("member", "pair", "value", "basis", "current")
    stored = Counter(((member, pair), value, note) for member, pair, value, note, _ in rows)
    yield from (f"Lost: the label “{label[2]}”" for label in told if label not in stored)
    yield from (f"Doubled: the label “{label[2]}”" for label in stored - Counter(told))
    current = {note for *_, note, is_current in rows if is_current}
    last = {lease: note for lease, value, note in told if (lease, value, note) in stored}
    yield from (f"Not current: the label “{n}”" for n in last.values() if n not in current)


def pairs() -> Iterator[str]:
    """No pair went to more people than it asks for, and each knows its votes."""
    crowded = Pair.objects.annotate(served=Count("leases")).filter(served__gt=F("quota"))
    yield from (f"Over-assigned: {pair} went to {pair.served} people" for pair in crowded)
    votes = Counter(Label.objects.votes().values_list("pair", flat=True))
    for pair, count in Pair.objects.values_list("pk", "votes"):
        if count != votes[pair]:
            yield f"Miscounted: Pair {pair} says {count} votes and has {votes[pair]}"


def jobs(seen: Iterable[Job]) -> Iterator[str]:
    """Every job has ended, and none of those `seen` failed for a reason other than a fault."""
    for job in Job.objects.all():
        if job.unfinished:
            yield f"Stuck: {job}, a {job.kind}, is {job.state}"
    for job in seen:
        # Until a classifier is in use, the study retrains from the starter, which needs a download.
        from_starter = job.kind == "classifier" and "is not on this machine" in job.message
        if job.state == Job.State.FAILED and not from_starter and not _EXCUSES.search(job.message):
            yield f"Failed: {job}, a {job.kind}: {job.message}"


def models() -> Iterator[str]:
    """Whatever a worker could be given is whole: in the database, the storage and its copy."""
    for model in TrainedModel.objects.filter(in_use=True, weights=None):
        yield f"Half-written: {model} is in use and has no weights"
    for weights in Weights.objects.all():
        try:
            _read(weights)
        except (OSError, ValueError, SafetensorError) as error:
            # Unless a worker has pruned it meanwhile.
            if Weights.objects.filter(pk=weights.pk).exists():
                yield f"Half-written: model {weights.pk}: {error}"


def releases() -> Iterator[str]:
    for release in Release.objects.filter(frozen=True):
        try:
            whole = hashlib.sha256(_stored(release.stored)).hexdigest() == release.sha256
        except OSError:
            whole = False
        if not whole:
            yield f"Half-written: the release {release.name}"


def _read(weights: Weights) -> None:
    if not weights.folder:
        safetensors.numpy.load(bytes(weights.data))
        return
    if lacking := _MODEL_FILES - set(weights.files):
        raise ValueError(f"it lacks {min(lacking)}")
    copy = settings.DATA_FOLDER / "models" / weights.folder
    for within, name in weights.files.items():
        content = _stored(name)
        if within.endswith(".safetensors"):
            safetensors.numpy.load(content)
        elif within.endswith(".json"):
            json.loads(content)
        if copy.is_dir() and (copy / within).read_bytes() != content:
            raise ValueError(f"its copy of {within} differs")


def _stored(name: str) -> bytes:
    with default_storage.open(name) as file:
        return bytes(file.read())
