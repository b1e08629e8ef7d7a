"""The secrets in single-use links."""

import hashlib
import secrets


def new_token() -> str:
    return secrets.token_hex(24)


def digest(token: str) -> str:
    """What is stored in a token's place, so that a copy of the database lets nobody in."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
