"""Accounts that sign in through the site's OpenID Connect provider.

Being known to the provider opens nothing: an account still needs an invitation. No account is
matched by name or email, since many providers let people choose those.
"""

import itertools
import re
from dataclasses import dataclass

from django.db import IntegrityError, transaction

from annotation.domain import accounts, audit, invitations
from annotation.domain.errors import NotAllowedError, RuleError
from annotation.models import Member, User
from annotation.models.identities import Identity


@dataclass(frozen=True)
class Visitor:
    """Someone whom the provider has vouched for."""

    issuer: str
    subject: str
    name: str = ""


def account_of(visitor: Visitor) -> User:
    user = _owner(visitor)
    if user is None or not user.is_active:
        raise NotAllowedError(
            "No account here is linked to that sign-in. Open your invitation link, "
            "or sign in with your password and link it on your account page."
        )
    return user


@transaction.atomic
def join(visitor: Visitor, token: str, time_zone: str) -> Member:
    """Accept an invitation, with a new account that has no password unless they have one."""
    if _owner(visitor):
        return invitations.accept(token, account_of(visitor))
    newcomer = accounts.Newcomer(_free_username(visitor.name), None, time_zone)
    member = invitations.accept(token, newcomer)
    assert member.user
    link(member.user, visitor)
    return member


@transaction.atomic
def link(user: User, visitor: Visitor) -> None:
    """The caller has had the user's password. It replaces any earlier link."""
    try:
        Identity.objects.update_or_create(
            user=user, defaults={"issuer": visitor.issuer, "subject": visitor.subject}
        )
    except IntegrityError as error:
        raise RuleError("That sign-in is already linked to another account.") from error
    for member in user.memberships.select_related("study"):
        audit.record(member, "linked single sign-on")


def _owner(visitor: Visitor) -> User | None:
    return User.objects.filter(
        identity__issuer=visitor.issuer, identity__subject=visitor.subject
    ).first()


def _free_username(name: str) -> str:
    stem = re.sub(r"[^\w.+-]+", "-", User.normalize_username(name).partition("@")[0])
    stem = stem.strip("-")[:100] or "member"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(each for each in names if not User.objects.filter(username__iexact=each).exists())
