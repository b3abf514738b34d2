"""A long run as a folder of segments, chained by hash, and the few figures that outlast each one's samples."""
