"""The trials that earn a robot its limits, and the store that keeps their results."""
