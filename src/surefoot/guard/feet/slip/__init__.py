"""Whether a loaded foot slides, and what that teaches about friction."""
