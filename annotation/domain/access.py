"""Who may see and do what."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.domain.errors import NotAllowedError, NotFoundError
from annotation.domain.people import free_name
from annotation.models import Bar, Member, Pair, Paper, Reveal, Role, Study, User
from annotation.models.prepared import Prepared, Slot

LARGEST_ID = 2**63 - 1


def studies_of(user: User) -> QuerySet[Study]:
    studies = Study.objects.order_by("name")
    return (
        studies if user.is_superuser else studies.filter(members__user=user, members__active=True)
    )


def member_of(user: User, slug: str) -> Member:
    """The user's place in a study. An outsider is not told whether the study exists."""
    member = _member.first(user, slug)
    if member is None and user.is_superuser and (study := Study.objects.filter(slug=slug).first()):
        defaults = {"name": free_name(study, user.username), "is_admin": True}
        member, _ = Member.objects.get_or_create(study=study, user=user, defaults=defaults)
    if member is None or not member.active:
        raise NotFoundError("There is no such study, or you are not a member of it.")
    member.user = user
    return member


@Prepared
def _member(user: Slot, slug: Slot) -> QuerySet[Member]:
    return Member.objects.select_related("study").filter(study__slug=slug, user=user)


def require(member: Member, *roles: Role) -> None:
    """Refuse unless the member is active and has one of the roles."""
    if not (member.active and set(roles) & set(member.roles)):
        raise NotAllowedError(f"This needs the role of {' or '.join(roles)}.")


def require_possible(parts: Iterable[object]) -> None:
    """Refuse an address with a number that no row can have, and that SQLite could not look for."""
    if any(isinstance(part, int) and part > LARGEST_ID for part in parts):
        raise NotFoundError("Nothing has so large a number.")


def lock(member: Member) -> Member:
    """Reread the member and hold their row, so that their two tabs take turns."""
    (locked,) = _locked_member(member)
    locked.study = member.study
    return locked


@Prepared
def _locked_member(member: Slot) -> QuerySet[Member]:
    return Member.objects.select_for_update(no_key=True).filter(pk=member)


def lock_study(study: Study) -> Study:
    """Reread the study and hold its row, so that changes to the whole of it take turns."""
    return Study.objects.select_for_update(no_key=True).get(pk=study.pk)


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


def is_revealed(member: Member, pair: Pair) -> bool:
    return bool(_reveals(member, pair))


@Prepared
def _reveals(member: Slot, pair: Slot) -> QuerySet[Reveal]:
    return Reveal.objects.filter(member=member, pair=pair)


def reveal(member: Member, pairs: Iterable[Pair]) -> None:
    """Call before showing anyone's label, a decision or a prediction.

    The member is then never served these pairs, and later revisions stay out of kappa.
    """
    rows = [Reveal(member=member, pair=pair) for pair in pairs]
    Reveal.objects.bulk_create(rows, ignore_conflicts=True)
