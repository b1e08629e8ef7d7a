"""Links for choosing a new password.

The admin who makes one could use it, so it must open nothing that they do not already run.
"""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotation.domain import accounts, audit, links, members
from annotation.domain.errors import NotAllowedError, NotFoundError, RuleError
from annotation.models import Member, User
from annotation.models.invitations import PasswordReset

HOURS = 24
_SPENT = "This link has been used, replaced or has expired. Ask an admin for a new one."


def obstacle(admin: Member, user: User) -> str:
    """Why this admin may not reset the account's password. Empty if they may."""
    if not (admin.user and admin.active and admin.is_admin):
        return "Only an admin can reset a password."
    if admin.user.is_superuser:
        return ""
    if user.is_superuser:
        return "Only a site administrator can reset a site administrator's password."
    run = admin.user.memberships.filter(is_admin=True, active=True).values("study")
    # A deactivated place counts too, since it may be given back.
    if user.memberships.exclude(study__in=run).exists():
        return "This account is also in a study that you do not run. Ask a site administrator."
    return ""


@transaction.atomic
def new_link(admin: Member, member_id: int) -> str:
    """Return a token that replaces any earlier one. The old password works until it is used."""
    member = members.find(admin, member_id)
    if member.user is None:
        raise RuleError(f"{member.name} has no account.")
    if reason := obstacle(admin, member.user):
        raise NotAllowedError(reason)
    token = links.new_token()
    expires_at = timezone.now() + timedelta(hours=HOURS)
    PasswordReset.objects.update_or_create(
        user=member.user,
        defaults={"digest": links.digest(token), "made_by": admin, "expires_at": expires_at},
    )
    audit.record(admin, "made a password reset link", member.name)
    return token


def find(token: str) -> PasswordReset:
    resets = PasswordReset.objects.filter(digest=links.digest(token), expires_at__gt=timezone.now())
    reset = resets.first()
    # Since the link was made, the account may have gained a study or the admin have lost one.
    if reset is None or obstacle(reset.made_by, reset.user):
        raise NotFoundError(_SPENT)
    return reset


@transaction.atomic
def use(token: str, password: str) -> User:
    reset = find(token)
    deleted, _ = PasswordReset.objects.filter(digest=reset.digest).delete()
    if not deleted:
        raise NotFoundError(_SPENT)
    accounts.replace_password(reset.user, password)
    for member in reset.user.memberships.select_related("study"):
        audit.record(member, "used a password reset link")
    return reset.user
