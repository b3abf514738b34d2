"""Policy for holding, carrying and letting go of a load."""

from surefoot.core.description import Section


class CarryPolicy(Section):
    """Every setting has a default."""
