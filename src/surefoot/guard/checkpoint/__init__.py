"""A running guard's whole state as bytes, from which the same build goes on bit for bit.

A snapshot keeps what is worth keeping across a restart, and lasts across releases. A checkpoint keeps everything,
so that a segment of a log replays alone, and only the build that wrote it can read it.
"""
