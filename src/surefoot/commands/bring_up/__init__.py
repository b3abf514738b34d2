"""The functions behind the commands that take a robot from no evidence to an admitted walk."""
