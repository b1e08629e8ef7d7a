"""Changing a study's settings."""

import re
from collections import defaultdict
from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation.domain import access, audit, jobs, settling, studies
from annotation.domain.batches import in_batches, short_write, update_rows
from annotation.domain.errors import RuleError
from annotation.models import Decision, Label, Member, Pair, Role, Study

# The slug is in every link that people have saved, so it never changes.
SETTINGS = {
    field.name: field
    for field in Study._meta.fields
    if field.editable and field.name not in ("id", "slug")
}
_BATCH = 900


def change_settings(admin: Member, values: Mapping[str, object]) -> list[str]:
    """Set some of `SETTINGS`, all or none, and return the names of those that changed."""
    access.require(admin, Role.ADMIN)
    cleaned = {name: _clean(admin.study, name, value) for name, value in values.items()}
    with transaction.atomic():
        study = access.lock_study(admin.study)
        changed = [name for name, value in cleaned.items() if value != getattr(study, name)]
        for name in changed:
            change = f"from {_shown(getattr(study, name))} to {_shown(cleaned[name])}"
            audit.record(admin, "changed a setting", f"{SETTINGS[name].verbose_name}: {change}")
            setattr(study, name, cleaned[name])
        study.save(update_fields=changed)
        if "strategy" in changed:
            jobs.request(study, "refit", by=admin)
    admin.study.refresh_from_db()
    # On every save, so that saving again finishes a change that was cut short.
    _spread_quota(study)
    return changed


def off_quota(study: Study) -> QuerySet[Pair]:
    """Unsettled, undecided pairs that ask for another number of labels than the study does."""
    decided = Decision.objects.filter(pair=OuterRef("pk"), current=True)
    pairs = Pair.objects.filter(~Exists(decided), study=study)
    return pairs.exclude(state=Pair.State.SETTLED).exclude(quota=study.labels_per_pair)


def _clean(study: Study, name: str, value: object) -> object:
    if name not in SETTINGS:
        raise RuleError(f"There is no setting called “{name}”.")
    field = SETTINGS[name]
    try:
        # As text, since a whole-number field would quietly cut 2.5 down to 2.
        cleaned = field.clean(None if value is None else str(value).strip(), study)
    except ValidationError as error:
        raise RuleError(f"The setting “{field.verbose_name}”: {error.messages[0]}") from error
    if name == "name":
        studies.check_name(cleaned)
        if Study.objects.filter(name=cleaned).exclude(pk=study.pk).exists():
            raise RuleError(f"There is already a study called “{cleaned}”.")
    if name == "currency":
        if not re.fullmatch("[A-Za-z]{3}", cleaned):
            raise RuleError("The currency must be a code of three letters, such as EUR.")
        return cleaned.upper()
    return cleaned


def _shown(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _spread_quota(study: Study) -> None:
    # One read finds the work, so that no batch searches the table while it holds the lock.
    ids = list(off_quota(study).order_by("pk").values_list("pk", flat=True))
    for batch in in_batches(ids, _BATCH):
        with short_write():
            # Reread, so that of two changes at once the later one wins on every pair.
            study = access.lock_study(study)
            _requota(study, batch)


def _requota(study: Study, ids: list[int]) -> None:
    quota = study.labels_per_pair
    locked = Pair.objects.select_for_update(no_key=True).filter(pk__in=ids).order_by("pk")
    states = dict(locked.values_list("pk", "state"))
    labels = defaultdict(list)
    for label in Label.objects.filter(pair__in=ids, current=True, voided=False).order_by("id"):
        labels[label.pair_id].append(label)
    decided = set(
        Decision.objects.filter(pair__in=ids, current=True).values_list("pair", flat=True)
    )
    todo = {pk for pk, state in states.items() if state != Pair.State.SETTLED} - decided

    # Most pairs have no label yet. They stay open, so one statement does for them all.
    untouched = {pk for pk in todo if states[pk] == Pair.State.OPEN and pk not in labels}
    Pair.objects.filter(pk__in=untouched).update(quota=quota, needed=quota)

    fields = ["quota", *settling.DERIVED]
    pairs = list(Pair.objects.filter(pk__in=todo - untouched))
    for pair in pairs:
        pair.quota = quota
        settling.derive(pair, [label for label in labels[pair.pk] if label.counted], None)
    update_rows(Pair, fields, [[*(getattr(p, name) for name in fields), p.pk] for p in pairs])
    for pair in pairs:
        if not all(label.counted for label in labels[pair.pk]):
            # A label that came late may now have a place.
            settling.settle(pair)
