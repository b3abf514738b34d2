"""What the feet and cameras find out about the ground."""
