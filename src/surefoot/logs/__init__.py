"""Reading recordings, and writing a run."""
