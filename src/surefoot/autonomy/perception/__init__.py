"""The sensor channel, and what a machine makes of its pictures and sounds."""
