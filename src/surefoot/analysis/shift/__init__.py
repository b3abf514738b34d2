"""What a folder of runs adds up to."""
