"""Django's sessions and sign-in, with the two reads of every request compiled once."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import User
from annotation.models.prepared import Prepared, Slot


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        key = self.session_key or ""
        # The key is whatever a cookie held, and PostgreSQL refuses some characters.
        session = _session.first(key, timezone.now()) if key.isascii() and key.isalnum() else None
        if session is None:
            self._session_key = None
        return session


class Backend(ModelBackend):
    def authenticate(self, *arguments: Any, **credentials: Any) -> Any:
        user = super().authenticate(*arguments, **credentials)
        if user is None:
            # Or Django's own backend would hash the same wrong password again.
            raise PermissionDenied
        return user

    def get_user(self, user_id: int) -> User | None:
        user = _user.first(user_id)
        return user if user and self.user_can_authenticate(user) else None


@Prepared
def _session(key: Slot, now: Slot) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)


@Prepared
def _user(user: Slot) -> QuerySet[User]:
    return User.objects.filter(pk=user)
