"""Finding and downloading a study's releases. `by` is the study itself on the command line."""

import hashlib
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import QuerySet

from annotation.domain import access, audit, exporting
from annotation.domain.errors import NotAllowedError, NotFoundError, RuleError
from annotation.models import Job, Member, Role, Study
from annotation.models.releases import Release

BARRED = (
    "This release holds a paper that you are barred from, and a release is never cut to fit. "
    "Another admin can download it. Your exports leave that paper out."
)


def listed(by: Member | Study) -> QuerySet[Release]:
    if isinstance(by, Member):
        access.require(by, Role.ADMIN)
    study = by.study if isinstance(by, Member) else by
    return study.releases.filter(frozen=True).select_related("member").order_by("-id")


def find(by: Member | Study, name: str) -> Release:
    release = listed(by).filter(name=name).first() if name.isprintable() else None
    if release is None:
        known = ", ".join(listed(by).values_list("name", flat=True)) or "none yet"
        raise NotFoundError(f"There is no such release. The releases are: {known}.")
    return release


def under_way(member: Member) -> list[Job]:
    """The freezes that wait or run, and the last one if it failed."""
    access.require(member, Role.ADMIN)
    recent = member.study.jobs.filter(kind="release").order_by("-id")[:20]
    return [
        job
        for age, job in enumerate(recent)
        if job.unfinished or (age == 0 and job.state == Job.State.FAILED)
    ]


def is_barred(member: Member, release: Release) -> bool:
    return member.bars.filter(paper__pk__lte=release.last_paper).exists()


def download(by: Member | Study, name: str) -> "File[Any]":
    """Open the zip, having checked it against its checksum. The caller closes it."""
    release = find(by, name)
    if isinstance(by, Member) and is_barred(by, release):
        raise NotAllowedError(BARRED)
    if _checksum(release) != release.sha256:
        raise RuleError(
            f"The stored file of {name} is missing or damaged. Restore it from a backup."
        )
    if isinstance(by, Member):
        exporting.reveal_labels(by, votes=True)
    audit.record(by, "exported", f"release {release.name}")
    return default_storage.open(release.stored)


def _checksum(release: Release) -> str:
    digest = hashlib.sha256()
    try:
        with default_storage.open(release.stored) as file:
            for chunk in file.chunks():
                digest.update(chunk)
    except FileNotFoundError:
        return ""
    return digest.hexdigest()
