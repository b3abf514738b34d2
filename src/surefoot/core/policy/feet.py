"""Policy for what the feet measure."""

from surefoot.core.description import Section


class FeetPolicy(Section):
    """Every setting has a default."""
