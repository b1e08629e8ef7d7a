"""Reading settings from the environment. A malformed value stops Lockhorn, and is named."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured


def text(name: str, default: str = "") -> str:
    """An empty value counts as none, since Compose passes one for a variable that is unset."""
    return os.environ.get(name, "").strip() or default


def required(name: str) -> str:
    if not (value := text(name)):
        raise ImproperlyConfigured(f"{name} must be set too.")
    return value


def number(name: str, default: int, *, least: int) -> int:
    value = text(name, str(default))
    if not (value.isdecimal() and int(value) >= least):
        raise ImproperlyConfigured(f"{name} is {value!r}. Give a whole number from {least} up.")
    return int(value)


def choice(name: str, choices: Sequence[str]) -> str:
    """One of the choices, by default the first."""
    value = text(name, choices[0]).lower()
    if value not in choices:
        raise ImproperlyConfigured(f"{name} is {value!r}. Use {' or '.join(choices)}.")
    return value


def address(name: str, *schemes: str) -> SplitResult | None:
    if not (value := text(name)):
        return None
    try:
        parts = urlsplit(value)
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    wanted = " or ".join(f"{scheme}://" for scheme in schemes)
    raise ImproperlyConfigured(f"{name} must be an address that starts with {wanted}.")


def require_extra(name: str, extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise ImproperlyConfigured(
            f'{name} needs an extra. In Lockhorn\'s source folder, run: pip install ".[{extra}]"'
        )
