"""Whether a load moves on its own: slosh, rattle and shifts."""
