"""Who may see and do what."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.domain.errors import NotAllowedError, NotFoundError
from annotation.domain.people import free_name
from annotation.models import Bar, Member, Pair, Paper, Reveal, Role, Study, User


def studies_of(user: User) -> QuerySet[Study]:
    studies = Study.objects.order_by("name")
    return (
        studies if user.is_superuser else studies.filter(members__user=user, members__active=True)
    )


def member_of(user: User, slug: str) -> Member:
    """The user's place in a study. An outsider is not told whether the study exists."""
    members = Member.objects.select_related("study", "user")
    member = members.filter(study__slug=slug, user=user).first()
    if member is None and user.is_superuser and (study := Study.objects.filter(slug=slug).first()):
        defaults = {"name": free_name(study, user.username), "is_admin": True}
        member, _ = Member.objects.get_or_create(study=study, user=user, defaults=defaults)
    if member is None or not member.active:
        raise NotFoundError("There is no such study, or you are not a member of it.")
    return member


def require(member: Member, *roles: Role) -> None:
    """Refuse unless the member is active and has one of the roles."""
    if not (member.active and set(roles) & set(member.roles)):
        raise NotAllowedError(f"This needs the role of {' or '.join(roles)}.")


def lock(member: Member) -> Member:
    """Reread the member and hold their row, so that their two tabs take turns."""
    locked = Member.objects.select_for_update(no_key=True).get(pk=member.pk)
    locked.study = member.study
    return locked


def not_barred(member: Member) -> Q:
    """A filter for any table with a `paper`."""
    return Q(~Exists(Bar.objects.filter(member=member, paper=OuterRef("paper"))))


def papers_for(member: Member) -> QuerySet[Paper]:
    return Paper.objects.filter(study=member.study).exclude(bars__member=member)


def pairs_for(member: Member) -> QuerySet[Pair]:
    return Pair.objects.filter(not_barred(member), study=member.study)


def find_pair(member: Member, pair_id: int, *, for_update: bool = False) -> Pair:
    pairs = pairs_for(member).filter(pk=pair_id)
    pair = (pairs.select_for_update(no_key=True) if for_update else pairs).first()
    if pair is None:
        raise NotFoundError("There is no such pair in this study.")
    return pair


def reveal(member: Member, pairs: Iterable[Pair]) -> None:
    """Call before showing anyone's label, a decision or a prediction.

    The member is then never served these pairs, and later revisions stay out of kappa.
    """
    rows = [Reveal(member=member, pair=pair) for pair in pairs]
    Reveal.objects.bulk_create(rows, ignore_conflicts=True)
