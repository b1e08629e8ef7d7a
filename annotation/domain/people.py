"""Accounts and their places in studies."""

import itertools
import secrets
from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction

from annotation.domain import audit
from annotation.domain.errors import RuleError
from annotation.models import Member, Role, Study, User


def create_account(username: str, *, site_admin: bool = False) -> tuple[User, str]:
    """Make an account, and return it with its generated password."""
    password = secrets.token_urlsafe(12)
    user = User(username=username, is_superuser=site_admin)
    user.set_password(password)
    try:
        user.full_clean()
    except ValidationError as error:
        raise RuleError(f"“{username}” cannot be used: {' '.join(error.messages)}") from error
    user.save()
    return user, password


def free_name(study: Study, wanted: str) -> str:
    """A name that no member has, so that nobody inherits imported votes by a coincidence."""
    taken = set(study.members.values_list("name", flat=True))
    names = itertools.chain([wanted], (f"{wanted} ({number})" for number in itertools.count(2)))
    return next(name for name in names if name not in taken)


@transaction.atomic
def enrol(study: Study, user: User, roles: Collection[Role]) -> Member:
    """Give a user roles in a study, from the command line.

    Votes that were imported under the user's name become theirs.
    """
    member = (
        study.members.filter(user=user).first()
        or study.members.filter(user=None, name=user.username).first()
        or Member(study=study, name=free_name(study, user.username))
    )
    member.user, member.active = user, True
    for role in roles:
        setattr(member, f"is_{role}", True)
    member.save()
    audit.record(study, "changed roles", f"{member.name}: {', '.join(member.roles)}")
    return member


@transaction.atomic
def enrol_by_name(study: Study, username: str, roles: Collection[Role]) -> str | None:
    """Like `enrol`, making the account if needed. Return its password if it is new."""
    user = User.objects.filter(username=username).first()
    user, password = (user, None) if user else create_account(username)
    enrol(study, user, roles)
    return password
