"""One reader for each file format. Each is a `Source`: named channels of numeric fields."""
