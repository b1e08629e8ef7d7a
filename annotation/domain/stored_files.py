"""Listing Django's default storage."""

from collections.abc import Iterator

from django.core.files.storage import default_storage


def under(prefix: str = "") -> Iterator[str]:
    """The names of all files at any depth. A prefix ends in a slash, and may name nothing."""
    try:
        folders, files = default_storage.listdir(prefix)
    except FileNotFoundError:
        return
    yield from (prefix + name for name in files)
    for name in folders:
        yield from under(f"{prefix}{name}/")
