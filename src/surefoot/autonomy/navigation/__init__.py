"""Finding a way, and steering along it."""
