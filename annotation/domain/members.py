"""An admin's changes to a study's members. Nobody is deleted, and no work is."""

from collections.abc import Collection
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.domain import access, accounts, audit, settling
from annotation.domain.access import lock_study
from annotation.domain.errors import NotAllowedError, NotFoundError, RuleError
from annotation.models import Claim, Label, Lease, Member, Pair, Paper, Role, Study, User


def listed(admin: Member) -> QuerySet[Member]:
    """Everyone in the study, each with `labelled`: how many pairs they have a label on."""
    access.require(admin, Role.ADMIN)
    labels = Label.objects.filter(member=OuterRef("pk"), current=True)
    counts = labels.values("member").annotate(count=Count("*")).values("count")
    everyone = admin.study.members.select_related("user").order_by("-active", "name")
    return everyone.annotate(labelled=Coalesce(Subquery(counts), 0))


def find(admin: Member, member_id: int) -> Member:
    access.require(admin, Role.ADMIN)
    member = admin.study.members.select_related("user").filter(pk=member_id).first()
    if member is None:
        raise NotFoundError("There is no such member in this study.")
    return member


def checked_roles(roles: Collection[str]) -> list[Role]:
    if not roles or not set(roles) <= set(Role.values):
        raise RuleError(f"Choose at least one of the roles: {', '.join(Role.values)}.")
    return [role for role in Role if role in roles]


@transaction.atomic
def set_roles(admin: Member, member_id: int, roles: Collection[str]) -> Member:
    member = _lock(admin, member_id)
    old, new = member.roles, checked_roles(roles)
    if member.user_id is None:
        raise RuleError(f"{member.name} has no account. Invite someone to take their place.")
    if new == old:
        return member
    if Role.ADMIN not in new:
        _require_dispensable(member)
    for role in Role:
        setattr(member, f"is_{role}", role in new)
    member.save(update_fields=[f"is_{role}" for role in Role])
    if Role.ANNOTATOR not in new:
        _release_lease(member)
    if Role.EXPERT not in new:
        Claim.objects.filter(member=member).delete()
    change = f"from {', '.join(old) or 'none'} to {', '.join(new)}"
    audit.record(admin, "changed roles", f"{member.name}: {change}")
    return member


@transaction.atomic
def set_active(admin: Member, member_id: int, *, active: bool) -> Member:
    """Shut a member out of the study, or let them back in. Their labels count either way."""
    member = _lock(admin, member_id)
    if member.active == active:
        return member
    if not active:
        _require_dispensable(member)
        release_work(member)
    member.active = active
    member.save(update_fields=["active"])
    audit.record(admin, "reactivated a member" if active else "deactivated a member", member.name)
    return member


@transaction.atomic
def set_rate(admin: Member, member_id: int, rate: Decimal | None) -> Member:
    """Give a member their own hourly rate, or with None the study's."""
    member = _lock(admin, member_id)
    if rate is not None:
        try:
            rate = Study._meta.get_field("hourly_rate").clean(rate, None)
        except ValidationError as error:
            raise RuleError(f"Hourly rate: {' '.join(error.messages)}") from error
    if rate != member.hourly_rate:
        change = f"from {_rate(member.hourly_rate)} to {_rate(rate)}"
        audit.record(admin, "changed an hourly rate", f"{member.name}: {change}")
        member.hourly_rate = rate
        member.save(update_fields=["hourly_rate"])
    return member


@transaction.atomic
def set_site_admin(admin: Member, member_id: int, *, site_admin: bool) -> Member:
    """Appoint or dismiss a site administrator. One who is dismissed keeps their study roles."""
    member = _lock(admin, member_id)
    # Held in one order, so that two site administrators cannot dismiss each other at once.
    holders = User.objects.select_for_update(no_key=True).filter(is_superuser=True).order_by("pk")
    if admin.user not in list(holders):
        raise NotAllowedError("Only a site administrator can appoint or dismiss another.")
    if member.user is None or member.user == admin.user:
        raise RuleError("Choose another person who has an account.")
    if member.user.is_superuser == site_admin:
        return member
    if site_admin:
        accounts.make_site_admin(member.user)
    else:
        member.user.is_superuser = False
        member.user.save(update_fields=["is_superuser"])
    verb = "appointed" if site_admin else "dismissed"
    audit.record(admin, f"{verb} a site administrator", member.name)
    return member


def release_work(member: Member, paper: Paper | None = None) -> None:
    """Hand back the lease and the claim that a locked member holds, or those on one paper."""
    _release_lease(member, paper)
    claims = Claim.objects.filter(member=member)
    (claims.filter(pair__paper=paper) if paper else claims).delete()


def _lock(admin: Member, member_id: int) -> Member:
    lock_study(admin.study)
    return access.lock(find(admin, member_id))


def _release_lease(member: Member, paper: Paper | None = None) -> None:
    held = member.leases.filter(state=Lease.State.HELD)
    for lease in held.filter(pair__paper=paper) if paper else held:
        pair = Pair.objects.select_for_update(no_key=True).get(pk=lease.pair_id)
        held.update(state=Lease.State.RELEASED)
        # A label that came late may be waiting for the place.
        settling.settle(pair)


def _require_dispensable(member: Member) -> None:
    if member.user and member.user.is_superuser:
        raise RuleError(f"{member.name} is a site administrator, and so an admin of every study.")
    admins = member.study.members.filter(is_admin=True, active=True, user__isnull=False)
    if list(admins) == [member]:
        raise RuleError(f"{member.name} is the study's last admin. Make someone else one first.")


def _rate(rate: Decimal | None) -> str:
    return "the study's rate" if rate is None else f"{rate:.2f}"
