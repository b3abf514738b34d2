"""Message types, and the fields read from their bytes."""
