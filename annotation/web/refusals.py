"""Showing a rule's refusal on the form that was sent, so that what was typed is kept."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm

from annotation.domain.errors import NotAllowedError, NotFoundError, RuleError


@contextmanager
def shown_on(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except (NotAllowedError, NotFoundError):
        raise
    except RuleError as error:
        form.add_error(None, str(error))
