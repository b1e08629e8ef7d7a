"""Making, checking and revoking API tokens."""

from django.utils import timezone

from annotation.domain import links
from annotation.domain.errors import NotFoundError, RuleError
from annotation.models import User
from annotation.models.tokens import ApiToken

NAME_LENGTH = 100


def create(user: User, name: str) -> str:
    """Return a new token, which cannot be read again."""
    name = name.strip()
    if not (0 < len(name) <= NAME_LENGTH and name.isprintable()):
        raise RuleError(f"A token's name must be one line of 1 to {NAME_LENGTH} characters.")
    # The prefix lets a scanner recognise one that was committed by mistake.
    token = f"lockhorn_{links.new_token()}"
    user.api_tokens.create(name=name, digest=links.digest(token))
    return token


def create_by_name(username: str, name: str) -> str:
    user = User.objects.filter(username=username).first() if username.isprintable() else None
    if user is None:
        raise NotFoundError(f"There is no account called “{username}”.")
    return create(user, name)


def revoke(user: User, token_id: int) -> None:
    user.api_tokens.filter(pk=token_id).delete()


def owner_of(token: str) -> User | None:
    tokens = ApiToken.objects.filter(digest=links.digest(token), user__is_active=True)
    found = tokens.select_related("user").first()
    today = timezone.now().date()
    # By the day, so that reading through the API does not mean a write for each request.
    if found and found.used_on != today:
        ApiToken.objects.filter(pk=found.pk).update(used_on=today)
    return found.user if found else None
