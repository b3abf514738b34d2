"""Policy for weighing and carrying."""

from surefoot.core.description import Section


class PayloadPolicy(Section):
    """Every setting has a default."""
