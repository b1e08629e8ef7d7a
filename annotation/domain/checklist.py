"""What an admin should do next, worked out from the study's state."""

from dataclasses import dataclass

from annotation.domain import access, guidelines
from annotation.domain.gold import supply
from annotation.models import Label, Member, Pair, Review, Role, Study


@dataclass(frozen=True)
class Step:
    """`route` names the page where it is done. An optional step holds up no later one."""

    title: str
    done: bool
    status: str
    route: str
    optional: bool = False


def steps(admin: Member) -> list[Step]:
    access.require(admin, Role.ADMIN)
    checks = (_papers, _guidelines, _gold, _people, _training, _labelling, _conflicts, _export)
    return [check(admin.study) for check in checks]


def next_step(listed: list[Step]) -> Step | None:
    return next((step for step in listed if not (step.done or step.optional)), None)


def _papers(study: Study) -> Step:
    papers = study.papers.count()
    pairs = study.pairs.exclude(state=Pair.State.WITHDRAWN).count()
    untagged = Review.objects.filter(paper__study=study, current=True, tags__isnull=True).count()
    status = f"{_count(papers, 'paper')} and {_count(pairs, 'pair')}."
    if not papers:
        status = "Upload papers with their reviews, or a file of pairs."
    elif untagged:
        status += f" {_count(untagged, 'review')} still to be tagged."
    return Step("Import papers", pairs > 0, status, "uploads")


def _guidelines(study: Study) -> Step:
    version = guidelines.current(study).version
    in_use = study.labels.filter(source=Label.Source.QUEUE).exists()
    status = f"Version {version} is in force."
    if version == 1:
        status = "The default guidelines are in force. Edit them if they do not fit your study."
    return Step("Check the guidelines", version > 1 or in_use, status, "guidelines", optional=True)


def _gold(study: Study) -> Step:
    found = supply.measure(study)
    status = f"Gold pairs: {found.gold}."
    if not study.training_required:
        status += " Training is off, so only hidden checks use them."
        return Step("Make gold pairs", bool(found.gold), status, "gold", optional=True)
    status += f" The two training rounds take {found.training.wanted}."
    return Step("Make gold pairs", not found.training.missing, status, "gold")


def _people(study: Study) -> Step:
    present = study.members.filter(active=True, user__isnull=False)
    annotators = present.filter(is_annotator=True).count()
    experts = present.filter(is_expert=True).count()
    status = (
        f"{_count(annotators, 'annotator')} and {_count(experts, 'expert')}. The study needs "
        f"at least {_count(study.labels_per_pair, 'annotator')}, and an expert."
    )
    enough = annotators >= study.labels_per_pair and experts > 0
    return Step("Invite people", enough, status, "members")


def _training(study: Study) -> Step:
    if not study.training_required:
        return Step("Train the annotators", False, "Training is off.", "settings", optional=True)
    annotators = study.members.filter(active=True, user__isnull=False, is_annotator=True)
    ready = annotators.exclude(qualification=Member.Qualification.PENDING).count()
    status = f"{ready:,} of {_count(annotators.count(), 'annotator')} passed, or had it waived."
    return Step("Train the annotators", ready >= study.labels_per_pair, status, "quality")


def _labelling(study: Study) -> Step:
    waiting = study.pairs.filter(needed__gt=0).count()
    pairs = study.pairs.exclude(state=Pair.State.WITHDRAWN).count()
    status = f"{pairs - waiting:,} of {_count(pairs, 'pair')} done."
    return Step("Label the pairs", pairs > 0 and not waiting, status, "dashboard")


def _conflicts(study: Study) -> Step:
    waiting = study.pairs.filter(state=Pair.State.CONFLICT).count()
    begun = study.pairs.filter(votes__gt=0).exists() or _labelling(study).done
    status = f"{_count(waiting, 'pair')} waiting for an expert."
    return Step("Decide the conflicts", begun and not waiting, status, "conflicts")


def _export(study: Study) -> Step:
    settled = study.pairs.filter(state=Pair.State.SETTLED)
    exports = study.audit_entries.filter(action="exported", detail__startswith="final labels")
    times = [
        *exports.values_list("created_at", flat=True),
        *study.releases.filter(frozen=True).values_list("created_at", flat=True),
    ]
    if not times:
        status = f"{_count(settled.count(), 'final label')}, never exported."
        return Step("Export the dataset", False, status, "data")
    newer = settled.filter(settled_at__gt=max(times)).count()
    status = f"{_count(newer, 'new final label')} since the last export."
    return Step("Export the dataset", settled.exists() and not newer, status, "data")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
