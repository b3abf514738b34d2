"""The records, descriptions and errors that every other package shares."""
