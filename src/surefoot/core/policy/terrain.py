"""Policy for depth, condition, footholds and speed."""

from surefoot.core.description import Section


class TerrainPolicy(Section):
    """Every setting has a default."""
