"""Reading descriptions, hashing them, and writing outputs safely."""
