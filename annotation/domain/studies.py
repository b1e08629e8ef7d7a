"""Finding and creating studies."""

import itertools

from django.conf import settings
from django.db import transaction
from django.utils.text import slugify

from annotation.domain import access, audit
from annotation.domain.errors import NotAllowedError, NotFoundError, RuleError
from annotation.models import Guidelines, Member, Study, User

_NAME_LENGTH = 200


def find_study(name: str) -> Study:
    """The study with this name, or else with this slug."""
    check_name(name)
    studies = Study.objects.order_by("name")
    study = studies.filter(name=name.strip()).first() or studies.filter(slug=name).first()
    if study is None:
        known = ", ".join(studies.values_list("name", flat=True)) or "none yet"
        raise NotFoundError(f"There is no study called “{name}”. The studies are: {known}.")
    return study


def check_name(name: str) -> None:
    if not (0 < len(name.strip()) <= _NAME_LENGTH and name.isprintable()):
        raise RuleError(f"A study's name must be one line of 1 to {_NAME_LENGTH} characters.")


@transaction.atomic
def create_study(name: str, *, slug: str = "", **options: object) -> Study:
    """Make a study with the default guidelines. `options` are fields of `Study`."""
    check_name(name)
    name = name.strip()
    if Study.objects.filter(name=name).exists():
        raise RuleError(f"There is already a study called “{name}”.")
    stem = slugify(slug or name)[:70] or "study"
    slugs = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    free = next(each for each in slugs if not Study.objects.filter(slug=each).exists())
    study = Study.objects.create(name=name, slug=free, **options)
    text = (settings.FIXTURES_FOLDER / "guidelines.md").read_text(encoding="utf-8")
    Guidelines.objects.create(study=study, version=1, text=text)
    return study


def require_site_admin(user: User) -> None:
    if not user.is_superuser:
        raise NotAllowedError("Only a site administrator can create a study.")


@transaction.atomic
def start_study(user: User, name: str) -> Member:
    """Make a study with the paper's settings, and return the site administrator's place in it."""
    require_site_admin(user)
    member = access.member_of(user, create_study(name).slug)
    audit.record(member, "created the study", member.study.name)
    return member


def find_or_create_study(name: str) -> Study:
    """A study that an import creates has no gold yet, so it starts with training off."""
    try:
        return find_study(name)
    except NotFoundError:
        return create_study(name, training_required=False)
