"""Inviting people to a study by a link, which the admin passes on by any means."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.domain import access, accounts, audit, guidelines, links, members, people
from annotation.domain.answers import checked_text
from annotation.domain.errors import NotFoundError, RuleError
from annotation.models import Member, Role, User
from annotation.models.invitations import Invitation

DEFAULT_DAYS, MOST_DAYS = 7, 30


@transaction.atomic
def invite(
    admin: Member,
    roles: Collection[str],
    *,
    note: str = "",
    days: int = DEFAULT_DAYS,
    voter_id: int | None = None,
) -> str:
    """Return a new invitation's token, which cannot be read again.

    `voter_id` names a member known only from imported votes, whose work becomes the person's.
    """
    access.require(admin, Role.ADMIN)
    if not 1 <= days <= MOST_DAYS:
        raise RuleError(f"An invitation lasts from 1 to {MOST_DAYS} days.")
    voter = None if voter_id is None else members.find(admin, voter_id)
    if voter and voter.user_id:
        raise RuleError(f"{voter.name} already has an account.")
    token = links.new_token()
    invitation = Invitation.objects.create(
        digest=links.digest(token),
        study=admin.study,
        made_by=admin,
        note=checked_text(note),
        roles=members.checked_roles(roles),
        voter=voter,
        expires_at=timezone.now() + timedelta(days=days),
    )
    audit.record(admin, "invited someone", _describe(invitation))
    return token


def pending(admin: Member) -> QuerySet[Invitation]:
    access.require(admin, Role.ADMIN)
    return _open().filter(study=admin.study).select_related("made_by", "voter").order_by("id")


@transaction.atomic
def revoke(admin: Member, invitation_id: int) -> None:
    access.require(admin, Role.ADMIN)
    access.lock_study(admin.study)
    invitation = admin.study.invitations.filter(pk=invitation_id).first()
    if invitation is None:
        raise NotFoundError("There is no such invitation in this study.")
    if invitation.closed_at:
        raise RuleError("That invitation has already been used or revoked.")
    _close(invitation)
    audit.record(admin, "revoked an invitation", _describe(invitation))


def find(token: str) -> Invitation:
    invitation = _open().filter(digest=links.digest(token)).first()
    if invitation is None:
        raise NotFoundError(
            "This invitation has been used, revoked or has expired. Ask the admin for a new one."
        )
    return invitation


@transaction.atomic
def accept(token: str, person: User | accounts.Newcomer) -> Member:
    """Join with a signed-in account or a new one. A refusal leaves the link unspent."""
    study = access.lock_study(find(token).study)
    # Someone else may have used it while this waited for the study.
    invitation = find(token)
    user = person if isinstance(person, User) else accounts.register(person)
    member = study.members.select_for_update(no_key=True).filter(user=user).first()
    if member and not member.active:
        raise RuleError("You were deactivated in this study. Ask its admin to reactivate you.")
    if member and invitation.voter:
        raise RuleError(
            f"You are already in this study as {member.name}, "
            f"so you cannot also take the place of {invitation.voter.name}."
        )
    if member is None:
        member = invitation.voter or Member(
            study=study, name=people.free_name(study, user.username)
        )
        member.user, member.active = user, True
        member.guidelines_seen = guidelines.current(study).version
    for role in invitation.roles:
        setattr(member, f"is_{role}", True)
    member.is_admin |= user.is_superuser
    member.save()
    _close(invitation)
    audit.record(member, "accepted an invitation", _describe(invitation))
    return member


def _open() -> QuerySet[Invitation]:
    # A link dies with its maker's authority, or a dismissed admin could come back through it.
    return Invitation.objects.filter(
        Q(voter=None) | Q(voter__user=None),
        closed_at=None,
        expires_at__gt=timezone.now(),
        made_by__active=True,
        made_by__is_admin=True,
    )


def _close(invitation: Invitation) -> None:
    invitation.closed_at = timezone.now()
    invitation.save(update_fields=["closed_at"])


def _describe(invitation: Invitation) -> str:
    text = f"{invitation.note or invitation}: {', '.join(invitation.roles)}"
    return f"{text}, in the place of {invitation.voter.name}" if invitation.voter else text
