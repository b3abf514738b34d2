"""The block in Amaranth. Nothing outside this package needs Amaranth."""
