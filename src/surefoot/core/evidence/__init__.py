"""Trial records, their keys, and the change sets that approve them."""
