"""The append-only store of trial records, and the change sets that put them in force."""
