"""Refusals. Their text is written for the person who was refused."""


class RuleError(Exception):
    """The study's rules do not allow this now. Nothing was changed."""


class NotAllowedError(RuleError):
    """The person lacks the role."""


class NotFoundError(RuleError):
    """There is no such thing, or none that this person may know of."""


class NoWorkError(RuleError):
    """The person has the role, but must not be served work now."""
