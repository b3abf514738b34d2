"""Policy for people and falls."""

from surefoot.core.description import Section


class PeoplePolicy(Section):
    """Every setting has a default."""
