"""One budget to a file. Each is a list of parts that read the sheet and write to it."""
