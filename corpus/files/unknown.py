"""The error for a file that holds something other than reviews or pairs."""

from corpus.errors import InputError


class UnknownFormatError(InputError):
    """Such a file is refused if it was named, and skipped if it was found in a folder."""
