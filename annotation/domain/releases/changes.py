"""What changed between two releases."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, F, FilteredRelation, Q, QuerySet, Value, When

from annotation.domain import access, contents
from annotation.domain.releases import shelf
from annotation.models import Member, Study
from annotation.models.releases import Release
from corpus.tabular import Table

KINDS = ("relabelled", "revised", "removed", "added")
_STATED = ("label", "severity", "provenance")


@dataclass(frozen=True)
class Changes:
    """`pairs` carry `change`, one of `KINDS`, and `old_label`, `new_severity` and so on.

    A pair is "revised" if only its severity or provenance differs. `totals` sets each table's
    rows and the guidelines' version side by side. Papers that the viewer is barred from are left
    out of `pairs` and `counts`.
    """

    old: Release
    new: Release
    pairs: QuerySet[Any]
    counts: dict[str, int]
    totals: list[tuple[str, int, int]]

    def table(self) -> Table:
        sides = [f"{side}_{name}" for name in _STATED for side in ("old", "new")]
        identity = {c: x for c, x in contents.LABEL_COLUMNS.items() if c not in _STATED}
        return contents.table(self.pairs, {"change": "change", **identity} | {s: s for s in sides})


def between(by: Member | Study, old_name: str, new_name: str) -> Changes:
    """Call `access.reveal` on the pairs that a member is then shown."""
    old, new = shelf.find(by, old_name), shelf.find(by, new_name)
    pairs: QuerySet[Any] = access.pairs_for(by) if isinstance(by, Member) else by.pairs.all()
    for side, release in (("old", old), ("new", new)):
        joined = FilteredRelation("released", condition=Q(released__release=release))
        pairs = pairs.annotate(**{side: joined})
        pairs = pairs.annotate(**{f"{side}_{name}": F(f"{side}__{name}") for name in _STATED})
    same = {name: Q(**{f"old_{name}": F(f"new_{name}")}) for name in _STATED}
    change = Case(
        When(old_label__isnull=True, new_label__isnull=True, then=Value("")),
        When(old_label__isnull=True, then=Value("added")),
        When(new_label__isnull=True, then=Value("removed")),
        When(same["label"] & same["severity"] & same["provenance"], then=Value("")),
        When(same["label"], then=Value("revised")),
        default=Value("relabelled"),
    )
    pairs = pairs.annotate(change=change).filter(change__in=KINDS)
    found = Counter(pairs.values_list("change", flat=True).iterator())
    before, after = _totals(old), _totals(new)
    return Changes(
        old=old,
        new=new,
        # Descending names put the changes to existing labels before the many additions.
        pairs=pairs.order_by("-change", "paper", "id"),
        counts={kind: found[kind] for kind in KINDS},
        totals=[(name, before.get(name, 0), count) for name, count in after.items()],
    )


def _totals(release: Release) -> dict[str, int]:
    tables, figures = release.manifest["tables"], release.manifest["figures"]
    rows = {name.replace("_", " "): sum(tables[name]["rows"].values()) for name in sorted(tables)}
    return rows | {
        "contradictions": figures["labels"]["c"],
        "version of the guidelines": figures["guidelines_version"],
    }
