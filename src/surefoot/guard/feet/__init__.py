"""What each foot finds out about the ground under it."""
