"""The error for what is well formed and still must not be accepted."""

from surefoot.core.errors import SurefootError


class RefusedError(SurefootError):
    """A changed byte, a missing signature, or a change set for another state. Commands exit 1 with it."""
