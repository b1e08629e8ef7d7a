"""A person's own account: its name, password and time zone."""

import functools
import zoneinfo
from dataclasses import dataclass, field

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from annotation.domain import audit
from annotation.domain.errors import RuleError
from annotation.models import User
from annotation.models.identities import Identity
from annotation.models.invitations import PasswordReset


@dataclass(frozen=True)
class Newcomer:
    """What a person gives to have an account made."""

    username: str
    # None for someone who comes through single sign-on.
    password: str | None = field(repr=False)
    time_zone: str = "UTC"


@functools.cache
def time_zones() -> list[str]:
    # These two are files in the zone database, but no place's time.
    return sorted(zoneinfo.available_timezones() - {"localtime", "Factory"} | {"UTC"})


def register(newcomer: Newcomer) -> User:
    """Make an account. The caller has checked the link that entitles the person to one."""
    _check_zone(newcomer.time_zone)
    user = User(username=User.normalize_username(newcomer.username), time_zone=newcomer.time_zone)
    try:
        user.clean_fields(exclude=["password"])
    except ValidationError as error:
        raise RuleError(" ".join(error.messages)) from error
    taken = RuleError(f"The username “{user.username}” is taken. Choose another.")
    if User.objects.filter(username__iexact=user.username).exists():
        raise taken
    if newcomer.password is None:
        user.set_unusable_password()
    else:
        _set_checked_password(user, newcomer.password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError as error:
        raise taken from error
    return user


def replace_password(user: User, password: str) -> None:
    """Set a password, which ends every other way in: sessions, tokens and links of both kinds."""
    _set_checked_password(user, password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        PasswordReset.objects.filter(user=user).delete()
        Identity.objects.filter(user=user).delete()
        user.api_tokens.all().delete()


@transaction.atomic
def set_time_zone(user: User, zone: str) -> None:
    _check_zone(zone)
    if zone != user.time_zone:
        # The zone decides where a working day ends, so the admins who pay for it can see changes.
        for member in user.memberships.select_related("study"):
            audit.record(member, "changed time zone", f"{user.time_zone} to {zone}")
        user.time_zone = zone
        user.save(update_fields=["time_zone"])


def make_site_admin(user: User) -> None:
    """Also in the studies where they already have a place, and so would not be given one."""
    # Members before the account, as a label locks them.
    user.memberships.update(is_admin=True, active=True)
    user.is_superuser = True
    user.save(update_fields=["is_superuser"])


def _check_zone(zone: str) -> None:
    if zone not in time_zones():
        raise RuleError("That is not a time zone. Give a name such as Asia/Kolkata.")


def _set_checked_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise RuleError(" ".join(error.messages)) from error
    user.set_password(password)
