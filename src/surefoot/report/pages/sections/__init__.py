"""The sections of the reports, one subject to a file."""
