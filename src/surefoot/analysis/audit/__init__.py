"""Replays a run from its raw samples, and judges whether every limit was earned and obeyed."""
