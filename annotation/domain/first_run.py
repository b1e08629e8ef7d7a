"""Making the first site administrator.

Whoever first reaches a new server may be a stranger, so the proof is a link that only its
terminal shows.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.domain import accounts, links
from annotation.domain.errors import NotFoundError
from annotation.models import User
from annotation.models.invitations import SetupLink

_LIFETIME = timedelta(hours=24)
_SPENT = (
    "This set-up link has been used, replaced or has expired. "
    "While the site has no administrator, the server prints a new one each time it starts."
)


def is_needed() -> bool:
    return not User.objects.filter(is_superuser=True, is_active=True).exists()


@transaction.atomic
def new_link() -> str | None:
    """A token that replaces any earlier one. None once there is a site administrator."""
    SetupLink.objects.all().delete()
    if not is_needed():
        return None
    token = links.new_token()
    SetupLink.objects.create(digest=links.digest(token), expires_at=timezone.now() + _LIFETIME)
    return token


def check_link(token: str) -> None:
    if not (_open(token).exists() and is_needed()):
        raise NotFoundError(_SPENT)


@transaction.atomic
def set_up(token: str, person: User | accounts.Newcomer) -> User:
    """Make a new or an existing account the site administrator, and so an admin of every study."""
    deleted, _ = _open(token).delete()
    if not (deleted and is_needed()):
        raise NotFoundError(_SPENT)
    user = person if isinstance(person, User) else accounts.register(person)
    accounts.make_site_admin(user)
    return user


def _open(token: str) -> QuerySet[SetupLink]:
    return SetupLink.objects.filter(digest=links.digest(token), expires_at__gt=timezone.now())
