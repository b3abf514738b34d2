"""How far the centre of pressure may move before a sole tilts into the ground."""
